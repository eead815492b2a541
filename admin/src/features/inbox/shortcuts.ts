import { useHotkeys, useLocalStorage } from "@mantine/hooks";

export const shortcutKeys = {
  next: "J",
  previous: "K",
  reply: "R",
  note: "N",
  takeOver: "T",
  handBack: "D",
  assignToMe: "A",
  contact: "I",
} as const;

export type Shortcut = keyof typeof shortcutKeys;

/** Speech input can trigger single keys by accident, so they can be turned off. */
export function useShortcutsEnabled() {
  return useLocalStorage({ key: "lastro-shortcuts", defaultValue: true });
}

/** Shortcuts rest while a field, a dialog or a menu has the keyboard. */
export function useShortcut(shortcut: Shortcut, action: (() => void) | false) {
  const [enabled] = useShortcutsEnabled();
  function run(event: KeyboardEvent) {
    const covered =
      event.target instanceof Element && event.target.closest("[role=dialog], [role=menu]");
    if (!enabled || !action || covered || event.repeat) return;
    event.preventDefault();
    action();
  }
  useHotkeys([[shortcutKeys[shortcut], run, { preventDefault: false }]]);
}
