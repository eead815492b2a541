import { NumberInput, Stack, Switch } from "@mantine/core";
import { useState } from "react";
import { RadioCards } from "@/components/RadioCards";
import { Panel } from "@/features/variables/Panel";
import { useLanguage, useMessages } from "@/i18n";
import { messages } from "./messages";
import type { Editor } from "./useEditor";

const tiers = ["fast", "default", "deep"] as const;
const ranges = {
  debounce_seconds: { min: 0, max: 30, allowDecimal: true },
  pause_hours: { min: 0.01, max: 8760, allowDecimal: true },
  tool_rounds: { min: 1, max: 20, allowDecimal: false },
  history_tokens: { min: 200, max: 100_000, step: 500, allowDecimal: false },
  output_tokens: { min: 100, max: 8192, step: 100, allowDecimal: false },
};

export function BehaviourTab({ editor }: { editor: Editor }) {
  const t = useMessages(messages);
  const { spec, set, readOnly } = editor;
  return (
    <Stack maw="48rem">
      <Panel title={t.fields.tier} description={t.hints.tier}>
        <RadioCards
          cols={{ base: 1, xs: 3 }}
          options={tiers.map((value) => ({
            value,
            label: t.tiers[value],
            description: t.tierHints[value],
          }))}
          aria-label={t.fields.tier}
          readOnly={readOnly}
          value={spec.tier}
          onChange={(value) => set("tier", tiers.find((tier) => tier === value) ?? spec.tier)}
        />
      </Panel>
      <Panel title={t.timing}>
        <NumberField editor={editor} field="debounce_seconds" />
        {(["early_start", "pacing"] as const).map((field) => (
          <Switch
            key={field}
            label={t.fields[field]}
            description={t.hints[field]}
            disabled={readOnly}
            checked={spec[field]}
            onChange={(event) => set(field, event.currentTarget.checked)}
          />
        ))}
        <NumberField editor={editor} field="pause_hours" />
      </Panel>
      <Panel title={t.limits} description={t.limitsHint}>
        <NumberField editor={editor} field="tool_rounds" />
        <NumberField editor={editor} field="history_tokens" />
        <NumberField editor={editor} field="output_tokens" />
      </Panel>
    </Stack>
  );
}

function NumberField({ editor, field }: { editor: Editor; field: keyof typeof ranges }) {
  const t = useMessages(messages);
  // Half-typed text, such as "" or "0,", is no number yet.
  const [typed, setTyped] = useState<string>();
  return (
    <NumberInput
      {...ranges[field]}
      label={t.fields[field]}
      description={t.hints[field]}
      styles={{ wrapper: { maxWidth: "9rem" } }}
      decimalSeparator={useLanguage() === "pt-BR" ? "," : "."}
      allowNegative={false}
      hideControls
      readOnly={editor.readOnly}
      value={typed ?? editor.spec[field]}
      error={editor.errorAt(field)}
      onChange={(value) => {
        setTyped(typeof value === "string" ? value : undefined);
        if (value !== "" && Number.isFinite(Number(value))) editor.set(field, Number(value));
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
