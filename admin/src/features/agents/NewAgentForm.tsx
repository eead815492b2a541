import { Button, Group, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { errorMessages } from "@/api/messages";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { RadioCards } from "@/components/RadioCards";
import { QueryState } from "@/components/states";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import type { Agent } from "./queries";

export function NewAgentForm({ onCreated }: { onCreated: (agent: Agent) => unknown }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { slug: tenant, key, locale } = useTenant();
  const params = { path: { tenant } };
  const starters = useQuery({
    queryKey: key("agent-starters", locale),
    queryFn: async () =>
      (await unwrap(api.GET("/api/tenants/{tenant}/starters", { params }))).items,
  });
  const form = useForm({
    initialValues: { name: "", starter: "blank" },
    validate: { name: isNotEmpty(useMessages(errorMessages).codes.required) },
  });

  const create = useApiMutation({
    mutationFn({ name, starter }: typeof form.values) {
      const { instructions, faq, fallback_text, variables } =
        starters.data?.find(({ id }) => id === starter)?.agents[0] ?? {};
      const body = { spec: { name, instructions, faq, fallback_text }, variables };
      return unwrap(api.POST("/api/tenants/{tenant}/agents", { params, body }));
    },
    invalidate: [key("agents")],
    form,
    fieldPrefix: "spec.",
    errors: t.errors,
    onSuccess: onCreated,
  });

  return (
    <form onSubmit={form.onSubmit((values) => create.mutate(values))}>
      <Stack>
        <TextInput
          label={t.name}
          placeholder={t.nameExample}
          maxLength={80}
          data-autofocus
          {...form.getInputProps("name")}
        />
        <QueryState query={starters}>
          {(list) => (
            <RadioCards
              label={t.startFrom}
              cols={{ base: 1, xs: 2 }}
              options={[
                { value: "blank", label: t.blank, description: t.blankHint },
                ...list.map(({ id, name }) => ({
                  value: id,
                  label: name,
                  description: t.starterHints.get(id),
                })),
              ]}
              {...form.getInputProps("starter")}
            />
          )}
        </QueryState>
        <Group justify="flex-end">
          <Button type="submit" loading={create.isPending}>
            {words.create}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
