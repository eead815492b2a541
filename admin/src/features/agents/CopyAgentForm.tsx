import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useCursorList } from "@/api/queries";
import { useMe, useTenant } from "@/api/session";
import { LoadMore } from "@/components/LoadMore";
import { LoadingState, QueryState } from "@/components/states";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { useAgents, type Agent } from "./queries";

export function CopyAgentForm({ onCreated }: { onCreated: (agent: Agent) => unknown }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const here = useTenant();
  const { user, tenants } = useMe();
  const everyTenant = useCursorList({
    queryKey: ["tenants", "to-copy-from"],
    enabled: user.operator,
    fetchPage: (cursor, signal) =>
      unwrap(api.GET("/api/tenants", { params: { query: { cursor, limit: 100 } }, signal })),
  });
  const readable = everyTenant.data ?? tenants.filter(({ role }) => role !== "staff");
  const sources = [here, ...readable.filter(({ slug }) => slug !== here.slug)];

  const [source, setSource] = useState(here.slug);
  const [picked, setPicked] = useState<string>();
  const agents = useAgents(source);
  const agent = agents.data?.find(({ slug }) => slug === picked) ?? agents.data?.[0];
  const copy = useApiMutation({
    mutationFn: (from_agent: string) =>
      unwrap(
        api.POST("/api/tenants/{tenant}/agent-copies", {
          params: { path: { tenant: here.slug } },
          body: { from_tenant: source, from_agent },
        }),
      ),
    invalidate: [here.key("agents")],
    errors: t.errors,
    onSuccess: onCreated,
  });

  return (
    <Stack>
      <Text size="sm" c="dimmed">
        {t.copyHint}
      </Text>
      {sources.length > 1 && (
        <NativeSelect
          label={t.copyFrom}
          data={sources.map(option)}
          value={source}
          onChange={(event) => setSource(event.currentTarget.value)}
        />
      )}
      <LoadMore list={everyTenant} />
      <QueryState
        query={agents}
        loading={<LoadingState rows={1} />}
        empty={<Text size="sm">{t.nothingToCopy}</Text>}
      >
        {(list) => (
          <NativeSelect
            label={t.copyAgent}
            data={list.map(option)}
            value={agent?.slug}
            onChange={(event) => setPicked(event.currentTarget.value)}
          />
        )}
      </QueryState>
      <Group justify="flex-end">
        <Button
          disabled={!agent}
          loading={copy.isPending}
          onClick={() => agent && copy.mutate(agent.slug)}
        >
          {words.copy}
        </Button>
      </Group>
    </Stack>
  );
}

function option({ slug, name }: { slug: string; name: string }) {
  return { value: slug, label: name };
}
