import { ActionIcon, Autocomplete, Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { useTenant } from "@/api/session";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { ConflictAlert } from "./ConflictAlert";
import { editorMessages } from "./editorMessages";
import { isVariableName, placeholder } from "./placeholders";
import type { activeSet, Values } from "./queries";
import type { Edits } from "./useEdits";
import classes from "./ValuesEditor.module.css";

interface Props {
  stored: Values;
  edits: Edits<Values>;
  /** Names to offer for a new variable. */
  suggestions?: string[];
  /** The set in force, whose values win over these. */
  override?: ReturnType<typeof activeSet>;
  saveLabel?: string;
  saving: boolean;
  onSave: (changes: Values) => void;
}

/** Names and values. Only those that changed are saved, so the others are never overwritten. */
export function ValuesEditor({ stored, edits, suggestions = [], override, ...save }: Props) {
  const t = useMessages(editorMessages);
  const canWrite = useTenant().can("settings_write");
  const [added, setAdded] = useState<string>();
  // New rows are sorted too, or typing in one would reorder them.
  const entries = Object.entries(edits.values).toSorted(
    ([a], [b]) =>
      Number(Object.hasOwn(stored, b)) - Number(Object.hasOwn(stored, a)) || a.localeCompare(b),
  );
  const rows = entries.filter(([, value]) => value !== null);
  const removed = entries.filter(([, value]) => value === null).map(([name]) => placeholder(name));
  const names = rows.map(([name]) => name);

  return (
    <Stack gap="sm" className={classes.editor}>
      {rows.length === 0 && !canWrite && (
        <Text size="sm" c="dimmed">
          {t.none}
        </Text>
      )}
      {rows.map(([name, value]) => (
        <div key={name} className={classes.row}>
          <span className={classes.name}>{placeholder(name)}</span>
          <Textarea
            style={{ gridArea: "value" }}
            autosize
            maxRows={8}
            // eslint-disable-next-line jsx-a11y/no-autofocus -- the user has just asked for this row
            autoFocus={name === added}
            readOnly={!canWrite}
            aria-label={t.value(name)}
            data-variable={name}
            placeholder={t.noValue}
            description={
              override?.values.has(name) &&
              t.overridden(override.name, override.values.get(name) ?? "")
            }
            inputWrapperOrder={["input", "description"]}
            value={value ?? ""}
            onChange={(event) => edits.set(name, event.currentTarget.value)}
          />
          {canWrite && (
            <ActionIcon
              style={{ gridArea: "remove" }}
              variant="subtle"
              color="gray"
              mt={2}
              aria-label={t.remove(name)}
              onClick={() => edits.set(name, null)}
            >
              <X size={16} />
            </ActionIcon>
          )}
        </div>
      ))}
      {canWrite && (
        <NewVariable
          taken={names}
          suggestions={suggestions.filter((name) => !names.includes(name))}
          onAdd={(name) => {
            edits.set(name, "");
            setAdded(name);
          }}
        />
      )}
      {removed.length > 0 && (
        <Text size="sm" c="red">
          {t.removing(removed.join(", "))}
        </Text>
      )}
      {!save.saving && (
        <ConflictAlert edits={edits}>
          {edits.conflicts.map((name) => (
            <div key={name}>
              <b>{placeholder(name)}</b> {Object.hasOwn(stored, name) ? stored[name] : t.removed}
            </div>
          ))}
        </ConflictAlert>
      )}
      {edits.dirty && (
        <Group justify="flex-end" gap="xs">
          <Button variant="default" size="xs" onClick={edits.discard}>
            {t.undo}
          </Button>
          <Button
            size="xs"
            loading={save.saving}
            disabled={edits.conflicts.length > 0}
            onClick={() => save.onSave(edits.changes as Values)}
          >
            {save.saveLabel ?? t.apply}
          </Button>
        </Group>
      )}
    </Stack>
  );
}

function NewVariable(props: {
  taken: string[];
  suggestions: string[];
  onAdd: (name: string) => void;
}) {
  const t = useMessages(editorMessages);
  const { add } = useMessages(common);
  const [typed, setTyped] = useState("");
  const name = typed.replace(/[{}]/g, "").trim();
  const error = props.taken.includes(name) ? t.taken : name && !isVariableName(name) && t.badName;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!name || error) return;
        props.onAdd(name);
        setTyped("");
      }}
    >
      <Group gap="xs" align="flex-start" wrap="nowrap" maw="26rem">
        <Autocomplete
          flex={1}
          size="xs"
          autoCapitalize="none"
          aria-label={t.newName}
          placeholder={t.newName}
          data={props.suggestions}
          comboboxProps={{ withinPortal: false, keepMounted: false }}
          value={typed}
          error={error}
          onChange={setTyped}
        />
        <Button type="submit" variant="default" size="xs" leftSection={<Plus size={14} />}>
          {add}
        </Button>
      </Group>
    </form>
  );
}
