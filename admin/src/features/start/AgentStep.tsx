import { Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { RadioCards } from "@/components/RadioCards";
import { QueryState } from "@/components/states";
import { useAgentWrites, type Agent } from "@/features/agents/queries";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { inOrderOfUse, Questions } from "./Questions";
import { starterMessages } from "./starterMessages";

export function NewAgent({ onDone }: { onDone: () => void }) {
  const { slug: tenant, key, locale } = useTenant();
  const starters = useQuery({
    queryKey: key("starters", { locale }),
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/tenants/{tenant}/starters", { params: { path: { tenant } }, signal })),
  });
  return (
    <QueryState query={starters}>
      {({ items }) => <StarterForm starters={items} onDone={onDone} />}
    </QueryState>
  );
}

function StarterForm({
  starters,
  onDone,
}: {
  starters: Schemas["Template"][];
  onDone: () => void;
}) {
  const t = useMessages(messages);
  const kinds: Record<string, object> = useMessages(starterMessages).kinds;
  const { slug: tenant, key } = useTenant();
  const [kind, setKind] = useState(starters[0]?.id);
  const [name, setName] = useState<string>();
  const create = useApiMutation({
    mutationFn: (body: {
      spec: Partial<Schemas["AgentSpec"]>;
      variables: Record<string, string>;
    }) => api.POST("/api/tenants/{tenant}/agents", { params: { path: { tenant } }, body }),
    invalidate: [key("agents")],
    onSuccess: onDone,
  });
  const starter = starters.find(({ id }) => id === kind)?.agents[0];
  if (!starter) return null;
  const { instructions, faq, fallback_text } = starter;
  const spec = { name: name?.trim() || starter.name, instructions, faq, fallback_text };

  return (
    <Questions
      variables={inOrderOfUse(Object.keys(starter.variables ?? {}), instructions)}
      submit={t.createAgent}
      loading={create.isPending}
      onSubmit={(variables) => create.mutate({ spec, variables })}
    >
      <RadioCards
        label={t.kind}
        cols={2}
        value={kind}
        onChange={setKind}
        options={starters.map(({ id, name }) => ({ value: id, label: name, ...kinds[id] }))}
      />
      <TextInput
        label={t.agentName}
        maxLength={80}
        placeholder={starter.name}
        value={name ?? starter.name}
        onChange={(event) => setName(event.target.value)}
      />
    </Questions>
  );
}

/** For an agent that came with the tenant's template, and knows nothing of the business yet. */
export function BriefAgent({ agent, onDone }: { agent: Agent; onDone: () => void }) {
  const t = useMessages(messages);
  const { path, version, invalidate } = useAgentWrites(agent);
  const save = useApiMutation({
    mutationFn: (variables: Record<string, string>) =>
      api.PATCH("/api/tenants/{tenant}/agents/{agent}/variables", {
        params: { path },
        body: { version, variables },
      }),
    invalidate,
    onSuccess: onDone,
  });
  return (
    <Questions
      variables={inOrderOfUse(agent.unfilled, agent.published.instructions ?? "")}
      submit={t.saveAnswers}
      loading={save.isPending}
      onSubmit={save.mutate}
    >
      <Text size="sm">{t.tellAgent(agent.name)}</Text>
    </Questions>
  );
}
