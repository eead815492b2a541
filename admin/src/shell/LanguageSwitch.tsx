import { SegmentedControl } from "@mantine/core";
import { languages, setLanguage, useLanguage, useMessages } from "@/i18n";
import { messages } from "./messages";

export function LanguageSwitch() {
  const t = useMessages(messages);
  return (
    <SegmentedControl
      size="xs"
      aria-label={t.language}
      data={languages}
      value={useLanguage()}
      onChange={setLanguage}
    />
  );
}
