import { ActionIcon, TextInput } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";

export function CopyField(props: { label: string; value: string; description?: ReactNode }) {
  const t = useMessages(common);
  const clipboard = useClipboard();
  const input = useRef<HTMLInputElement>(null);

  function copy() {
    // Plain http has no clipboard API; the selection leaves the value ready to copy by hand.
    input.current?.select();
    clipboard.copy(props.value);
  }

  return (
    <TextInput
      {...props}
      ref={input}
      readOnly
      styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
      rightSection={
        <ActionIcon
          variant="subtle"
          aria-label={clipboard.copied ? t.copied : t.copy}
          onClick={copy}
        >
          {clipboard.copied ? <Check size={16} /> : <Copy size={16} />}
        </ActionIcon>
      }
    />
  );
}
