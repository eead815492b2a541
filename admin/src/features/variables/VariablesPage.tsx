import { Box, Grid, Group, Stack, Text, Title } from "@mantine/core";
import { useTenant } from "@/api/session";
import { PageHeader } from "@/components/PageHeader";
import { QueryState } from "@/components/states";
import { useAgents } from "@/features/agents/queries";
import { useMessages } from "@/i18n";
import { editorMessages } from "./editorMessages";
import { messages } from "./messages";
import { NewSet } from "./NewSet";
import {
  activeSet,
  useChangeVariables,
  useVariables,
  type Values,
  type Variables,
} from "./queries";
import { InForce, Schedule } from "./Schedule";
import { Panel } from "./Panel";
import { SetCard } from "./SetCard";
import { useEdits } from "./useEdits";
import { ValuesEditor } from "./ValuesEditor";

export function VariablesPage() {
  const t = useMessages(messages);
  const { can } = useTenant();
  const query = useVariables();
  return (
    <>
      <PageHeader title={t.title} description={t.description} />
      <QueryState query={query}>
        {(variables) => (
          <Grid gap="md">
            <Grid.Col span={{ base: 12, lg: 8 }}>
              <Stack>
                <Shared variables={variables} />
                <Group mt="sm" align="flex-start">
                  <Box flex="1 1 16rem">
                    <Title order={2}>{t.sets}</Title>
                    <Text size="sm" c="dimmed">
                      {t.setsHint}
                    </Text>
                  </Box>
                  {can("settings_write") && <NewSet variables={variables} />}
                </Group>
                {Object.keys(variables.sets).map((name) => (
                  <SetCard key={name} name={name} variables={variables} now={query.dataUpdatedAt} />
                ))}
              </Stack>
            </Grid.Col>
            <Grid.Col span={{ base: 12, lg: 4 }}>
              <Stack>
                <InForce variables={variables} />
                <Schedule variables={variables} now={query.dataUpdatedAt} />
              </Stack>
            </Grid.Col>
          </Grid>
        )}
      </QueryState>
    </>
  );
}

function Shared({ variables }: { variables: Variables }) {
  const t = useMessages(messages);
  const edits = useEdits<Values>("shared", variables.shared);
  const change = useChangeVariables(variables, useMessages(editorMessages).applied);
  const unfilled = useAgents().data?.flatMap((agent) => agent.unfilled);
  return (
    <Panel title={t.shared} description={t.sharedHint}>
      <ValuesEditor
        stored={variables.shared}
        edits={edits}
        suggestions={[...new Set(unfilled)]}
        override={activeSet(variables)}
        saving={change.isPending}
        onSave={(shared) => change.mutate({ shared, onSaved: (next) => edits.saved(next.shared) })}
      />
    </Panel>
  );
}
