import { ActionIcon, Group, Kbd, Modal, Stack, Switch, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Keyboard } from "lucide-react";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { shortcutKeys, useShortcutsEnabled, type Shortcut } from "./shortcuts";

export function ShortcutsHelp() {
  const t = useMessages(messages).shortcuts;
  const [opened, { open, close }] = useDisclosure();
  const [enabled, setEnabled] = useShortcutsEnabled();
  const rows = [
    ...Object.entries(shortcutKeys).map(([name, key]) => [t.actions[name as Shortcut], key]),
    [t.send, "Enter"],
    [t.newLine, "Shift + Enter"],
    [t.leaveField, "Esc"],
  ];
  return (
    <>
      <ActionIcon
        variant="subtle"
        color="gray"
        visibleFrom="sm"
        aria-label={t.title}
        title={t.title}
        onClick={open}
      >
        <Keyboard size={18} />
      </ActionIcon>
      <Modal opened={opened} onClose={close} title={t.title} size="sm">
        <Stack gap={8}>
          {rows.map(([label, key]) => (
            <Group key={key} justify="space-between">
              <Text size="sm">{label}</Text>
              <Kbd>{key}</Kbd>
            </Group>
          ))}
          <Switch
            mt="sm"
            label={t.enabled}
            checked={enabled}
            onChange={(event) => setEnabled(event.currentTarget.checked)}
          />
        </Stack>
      </Modal>
    </>
  );
}
