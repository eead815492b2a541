import { Badge, Box, Button, Card, Group, Stack, Text, Title } from "@mantine/core";
import { ChevronDown, ChevronUp, Undo2 } from "lucide-react";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useCursorList } from "@/api/queries";
import { useTenant } from "@/api/session";
import { LoadMore } from "@/components/LoadMore";
import { QueryState } from "@/components/states";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { useAgentWrites, type Agent, type Spec } from "../queries";
import { agentRoute } from "../routes";
import { messages } from "./messages";
import { SpecDiff } from "./SpecDiff";

export function History({ agent }: { agent: Agent }) {
  const t = useMessages(messages);
  const { slug: tenant, key } = useTenant();
  const versions = useCursorList({
    queryKey: key("agents", "versions", agent.slug),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/agents/{agent}/versions", {
          params: { path: { tenant, agent: agent.slug }, query: { cursor } },
          signal,
        }),
      ),
  });
  return (
    <Stack gap="xs" maw="48rem">
      <Text size="sm" c="dimmed">
        {t.historyHint}
      </Text>
      <QueryState query={versions}>
        {(list) =>
          list.map((entry, index) => (
            <Version
              key={entry.number}
              agent={agent}
              entry={entry}
              before={list[index + 1]?.spec}
            />
          ))
        }
      </QueryState>
      <LoadMore list={versions} />
    </Stack>
  );
}

function Version({
  agent,
  entry,
  before,
}: {
  agent: Agent;
  entry: Schemas["AgentVersion"];
  before?: Spec;
}) {
  const t = useMessages(messages);
  const { can } = useTenant();
  const { number, by, spec } = entry;
  const navigate = agentRoute.useNavigate();
  // The live version is open until another is chosen; 0 closes them all.
  const open = (agentRoute.useSearch().version ?? agent.number) === number;
  const { path, version, invalidate, keep } = useAgentWrites(agent);
  const rollBack = useApiMutation({
    mutationFn: () =>
      keep(
        api.POST("/api/tenants/{tenant}/agents/{agent}/rollback", {
          params: { path },
          body: { version, number },
        }),
      ),
    invalidate,
    success: t.rolledBack(number),
  });
  const author =
    by.kind === "person"
      ? by.person.name
      : by.kind === "api_key"
        ? t.actors.api_key(by.name)
        : t.actors[by.kind];
  const sameAsLive = JSON.stringify(spec) === JSON.stringify(agent.published);

  return (
    <Card component="section" aria-label={t.version(number)} padding="sm">
      <Group gap="xs">
        <Box flex="1 1 14rem">
          <Group gap="xs">
            <Title order={2} size="h3">
              {t.version(number)}
            </Title>
            {number === agent.number && <Badge color="green">{t.live}</Badge>}
          </Group>
          <Text size="sm" c="dimmed">
            <Time at={entry.published_at} as="dateTime" /> · {t.by(author)}
          </Text>
        </Box>
        {can("settings_write") && !sameAsLive && (
          <Button
            variant="default"
            size="xs"
            leftSection={<Undo2 size={14} />}
            loading={rollBack.isPending}
            onClick={() => rollBack.mutate()}
          >
            {t.rollBack}
          </Button>
        )}
        <Button
          variant="subtle"
          color="gray"
          size="xs"
          aria-expanded={open}
          rightSection={open ? <ChevronUp size={14} /> : <ChevronDown size={14} />}
          onClick={() =>
            void navigate({
              search: { tab: "history", version: open ? 0 : number },
              replace: true,
              resetScroll: false,
            })
          }
        >
          {t.changes}
        </Button>
      </Group>
      {open && (
        <Box mt="sm">
          {before ? (
            <SpecDiff before={before} after={spec} />
          ) : number === 1 ? (
            <SpecDiff
              before={{ ...spec, name: "", instructions: "", faq: [], fallback_text: null }}
              after={spec}
            />
          ) : (
            <Text size="sm">{t.loadEarlier}</Text>
          )}
        </Box>
      )}
    </Card>
  );
}
