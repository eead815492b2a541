import { Badge, Button, Divider, Group, Text } from "@mantine/core";
import { useState } from "react";
import { useTenant } from "@/api/session";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { editorMessages } from "./editorMessages";
import { messages } from "./messages";
import { useChangeVariables, type Values, type Variables } from "./queries";
import { Panel } from "./Panel";
import { useEdits } from "./useEdits";
import { ValuesEditor } from "./ValuesEditor";

export function SetCard({
  name,
  variables,
  now,
}: {
  name: string;
  variables: Variables;
  now: number;
}) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { applied } = useMessages(editorMessages);
  const { can } = useTenant();
  const stored = variables.sets[name] ?? {};
  const active = variables.active_set === name;
  const edits = useEdits<Values>(`set:${name}`, stored);
  const save = useChangeVariables(variables, active ? applied : words.saved);
  const activate = useChangeVariables(variables, t.switched);
  const remove = useChangeVariables(variables);
  const [asking, setAsking] = useState<"activate" | "delete">();
  const close = () => setAsking(undefined);

  function deleteSet() {
    // A past switch is emptied, not dropped, or the set before it would come back into force.
    const switches = variables.switches.flatMap((entry) => {
      if (entry.set !== name) return [entry];
      return Date.parse(entry.at) > now ? [] : [{ ...entry, set: null }];
    });
    edits.discard();
    remove.mutate({ sets: { [name]: null }, switches });
  }

  return (
    <Panel order={3} title={name} badge={active && <Badge color="green">{t.inForce}</Badge>}>
      <ValuesEditor
        stored={stored}
        edits={edits}
        suggestions={Object.keys(variables.shared)}
        saveLabel={active ? undefined : words.save}
        saving={save.isPending}
        onSave={(values) =>
          save.mutate({
            sets: { [name]: values },
            onSaved: (next) => edits.saved(next.sets[name] ?? {}),
          })
        }
      />
      {can("settings_write") && (
        <>
          <Divider color="var(--lastro-line)" />
          <Group gap="xs">
            {!active && (
              <Button
                variant="light"
                size="xs"
                disabled={edits.dirty}
                onClick={() => setAsking("activate")}
              >
                {t.activate}
              </Button>
            )}
            {!active && edits.dirty && (
              <Text size="xs" c="dimmed">
                {t.saveFirst}
              </Text>
            )}
            <Button
              variant="subtle"
              color="red"
              size="xs"
              ml="auto"
              onClick={() => setAsking("delete")}
            >
              {words.delete}
            </Button>
          </Group>
        </>
      )}
      <ConfirmDialog
        opened={asking === "activate"}
        title={t.activateTitle(name)}
        confirmLabel={t.activate}
        loading={activate.isPending}
        onConfirm={() =>
          activate.mutate({ switches: [...variables.switches, { set: name }], onSaved: close })
        }
        onClose={close}
      >
        {t.activateHint}
      </ConfirmDialog>
      <ConfirmDialog
        danger
        opened={asking === "delete"}
        title={`${t.deleteSet(name)}?`}
        confirmLabel={words.delete}
        loading={remove.isPending}
        onConfirm={deleteSet}
        onClose={close}
      >
        {t.deleteHint} {active && t.deleteActive}
      </ConfirmDialog>
    </Panel>
  );
}
