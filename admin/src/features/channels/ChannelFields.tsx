import { NativeSelect, SimpleGrid, Switch, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { AgentSummary } from "@/features/agents/queries";
import { useMessages } from "@/i18n";
import { formMessages } from "./formMessages";

interface Props<Values> {
  form: UseFormReturnType<Values>;
  agents: AgentSummary[];
}

/** What a channel has whatever its provider. */
export function ChannelFields<Values extends { name: string; agent?: string; shadow: boolean }>({
  form,
  agents,
}: Props<Values>) {
  const t = useMessages(formMessages);
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput label={t.name} maxLength={80} {...form.getInputProps("name")} />
        <NativeSelect
          label={t.agent}
          data={agents.map(({ slug, name }) => ({ value: slug, label: name }))}
          {...form.getInputProps("agent")}
        />
      </SimpleGrid>
      <Switch
        label={t.shadow}
        description={t.shadowHint}
        {...form.getInputProps("shadow", { type: "checkbox" })}
      />
    </>
  );
}
