import { Card, Grid, Input, NativeSelect, SegmentedControl, Stack, Text } from "@mantine/core";
import { FlaskConical } from "lucide-react";
import { useTenant } from "@/api/session";
import { ButtonLink, TextLink } from "@/components/links";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, QueryState } from "@/components/states";
import { useAgents, type AgentSummary } from "@/features/agents/queries";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { playgroundRoute } from "./routes";
import { TestChat } from "./TestChat";

export function PlaygroundPage() {
  const t = useMessages(messages);
  return (
    <>
      <PageHeader title={t.title} description={t.description} />
      <QueryState query={useAgents()}>{(agents) => <Playground agents={agents} />}</QueryState>
    </>
  );
}

function Playground({ agents }: { agents: AgentSummary[] }) {
  const t = useMessages(messages);
  const { slug: tenant } = useTenant();
  const search = playgroundRoute.useSearch();
  const navigate = playgroundRoute.useNavigate();
  const agent = agents.find(({ slug }) => slug === search.agent) ?? agents[0];
  if (!agent) {
    return (
      <EmptyState
        icon={FlaskConical}
        color="violet"
        title={t.noAgents}
        description={t.noAgentsHint}
        action={
          <ButtonLink to="/t/$tenant/agents" params={{ tenant }}>
            {t.toAgents}
          </ButtonLink>
        }
      />
    );
  }

  const draft = agent.has_draft && search.draft === true;
  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, sm: 4 }}>
        <Card padding="md">
          <Stack gap="sm">
            <NativeSelect
              label={t.agent}
              data={agents.map(({ slug, name }) => ({ value: slug, label: name }))}
              value={agent.slug}
              onChange={(event) => void navigate({ search: { agent: event.currentTarget.value } })}
            />
            {agent.has_draft && (
              <Input.Wrapper label={t.talkTo} labelElement="div">
                <SegmentedControl
                  fullWidth
                  aria-label={t.talkTo}
                  data={[
                    { value: "published", label: t.published },
                    { value: "draft", label: t.draft },
                  ]}
                  value={draft ? "draft" : "published"}
                  onChange={(value) =>
                    void navigate({
                      search: { agent: agent.slug, draft: value === "draft" || undefined },
                    })
                  }
                />
              </Input.Wrapper>
            )}
            <Text size="sm" c="dimmed">
              {draft ? t.draftHint : t.publishedHint}{" "}
              <TextLink to="/t/$tenant/agents/$agent" params={{ tenant, agent: agent.slug }}>
                {t.edit}
              </TextLink>
            </Text>
          </Stack>
        </Card>
      </Grid.Col>
      <Grid.Col span={{ base: 12, sm: 8, lg: 6 }}>
        <TestChat agent={agent.slug} draft={draft} />
      </Grid.Col>
    </Grid>
  );
}
