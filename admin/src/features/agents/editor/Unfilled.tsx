import { Button, Group, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { flushSync } from "react-dom";
import { placeholder } from "@/features/variables/placeholders";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import type { Editor } from "./useEditor";

/** Flags the placeholders of some texts that have no value, and leads to where each gets one. */
export function Unfilled({ editor, texts }: { editor: Editor; texts: string[] }) {
  const t = useMessages(messages);
  const names = editor.unfilledIn(...texts);
  if (names.length === 0) return null;

  function fill(name: string) {
    if (typeof editor.variables.values[name] !== "string") {
      flushSync(() => editor.variables.set(name, ""));
    }
    document.querySelector<HTMLElement>(`[data-variable="${CSS.escape(name)}"]`)?.focus();
  }

  return (
    <Group gap={6} mt={8}>
      <Text size="xs" c="yellow" fw={600}>
        {t.unfilled}
      </Text>
      {names.map((name) => (
        <Button
          key={name}
          size="compact-xs"
          variant="light"
          color="yellow"
          leftSection={<Plus size={12} />}
          aria-label={t.fill(placeholder(name))}
          disabled={editor.readOnly}
          onClick={() => fill(name)}
        >
          {placeholder(name)}
        </Button>
      ))}
    </Group>
  );
}
