import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { useFocusTrap } from "@mantine/hooks";
import { EyeOff } from "lucide-react";
import type { Schemas } from "@/api/client";
import { CopyField } from "@/components/CopyField";
import { useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { messages } from "./messages";

/** A secret that the API gives only at the moment of making it. */
export function ShownOnce(props: {
  label: string;
  value: string;
  advice: string;
  onDone: () => void;
}) {
  const t = useMessages(messages);
  // It takes the place of a form, whose button had the focus.
  const trap = useFocusTrap();
  return (
    <Stack ref={trap}>
      <Text size="sm">{props.advice}</Text>
      <CopyField label={props.label} value={props.value} />
      <Alert color="yellow" icon={<EyeOff size={18} />}>
        {t.shownOnce}
      </Alert>
      <Group justify="flex-end">
        <Button onClick={props.onDone}>{t.done}</Button>
      </Group>
    </Stack>
  );
}

export function OneTimeLink(props: {
  link: Schemas["IssuedLink"];
  email: string;
  onDone: () => void;
}) {
  const t = useMessages(messages);
  const format = useFormat();
  return (
    <ShownOnce
      label={t.link}
      value={`${location.origin}/link#${props.link.token}`}
      advice={t.sendLink(props.email, format.dateTime(props.link.expires_at))}
      onDone={props.onDone}
    />
  );
}
