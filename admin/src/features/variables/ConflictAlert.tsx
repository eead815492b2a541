import { Alert, Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useMessages } from "@/i18n";
import { editorMessages } from "./editorMessages";

interface Props {
  edits: { conflicts: string[]; keepMine: () => void; takeTheirs: () => void };
  /** What the other person saved. */
  children: ReactNode;
}

export function ConflictAlert({ edits, children }: Props) {
  const t = useMessages(editorMessages);
  if (edits.conflicts.length === 0) return null;
  return (
    <Alert color="yellow" title={t.conflict}>
      <Stack gap="xs">
        {t.conflictHint}
        {children}
        <Group gap="xs">
          <Button size="xs" onClick={edits.keepMine}>
            {t.keepMine}
          </Button>
          <Button size="xs" variant="default" onClick={edits.takeTheirs}>
            {t.takeTheirs}
          </Button>
        </Group>
      </Stack>
    </Alert>
  );
}
