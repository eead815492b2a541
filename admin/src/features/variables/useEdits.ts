import { readLocalStorageValue } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { useMe, useTenant } from "@/api/session";

interface Edit<Values> {
  field: keyof Values & string;
  /** What was stored when the typing began. Null stands for a field that was not there. */
  base: unknown;
  value: unknown;
}

export type Edits<Values extends object> = ReturnType<typeof useEdits<Values>>;

/**
 * Unsaved changes, laid over what is stored, field by field. The browser keeps them until they are
 * saved or discarded, so they outlive a navigation, a reload and someone else's save.
 */
export function useEdits<Values extends object>(name: string, stored: Values) {
  const { slug, can } = useTenant();
  const key = `lastro-edits:${useMe().user.id}:${slug}:${name}`;
  const [all, setAll] = useState(() =>
    can("settings_write") ? readLocalStorageValue<Edit<Values>[]>({ key, defaultValue: [] }) : [],
  );
  const edits = all.filter(({ field, value }) => !same(value, read(stored, field)));

  const toKeep = edits.length > 0 ? JSON.stringify(edits) : undefined;
  useEffect(() => {
    if (toKeep) localStorage.setItem(key, toKeep);
    else localStorage.removeItem(key);
  }, [key, toKeep]);

  const changes = Object.fromEntries(edits.map(({ field, value }) => [field, value]));
  const conflicts = edits.filter(({ field, base }) => !same(base, read(stored, field)));
  const rebase = (list: Edit<Values>[], onto: Values) =>
    list.map((edit) => ({ ...edit, base: read(onto, edit.field) }));

  return {
    values: { ...stored, ...changes } as Values,
    changes: changes as Partial<Values>,
    dirty: edits.length > 0,
    /** Fields that someone else also changed. */
    conflicts: conflicts.map(({ field }) => field),
    set: <Field extends keyof Values & string>(field: Field, value: Values[Field]) =>
      setAll((list) => {
        const earlier = list.find((edit) => edit.field === field);
        const others = list.filter((edit) => edit !== earlier);
        const now = read(stored, field);
        if (same(value, now)) return others;
        const base = earlier && !same(earlier.value, now) ? earlier.base : now;
        return [...others, { field, base, value }];
      }),
    /** After a save of this render's edits. What was typed in the meantime stays. */
    saved: (next: Values) =>
      setAll((list) =>
        rebase(
          list.filter((edit) => !all.includes(edit)),
          next,
        ),
      ),
    keepMine: () => setAll(rebase(edits, stored)),
    takeTheirs: () => setAll(edits.filter((edit) => !conflicts.includes(edit))),
    discard: () => setAll([]),
  };
}

/** A variable may be called `constructor`, so inherited fields must not count. */
function read<Values extends object>(values: Values, field: keyof Values): unknown {
  return Object.hasOwn(values, field) ? values[field] : null;
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
