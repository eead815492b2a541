import { Badge, Button, Group, Modal, Text } from "@mantine/core";
import { Bot, Copy, Plus } from "lucide-react";
import { useState } from "react";
import { useTenant } from "@/api/session";
import { DataTable, type Column } from "@/components/DataTable";
import { TextLink } from "@/components/links";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, QueryState } from "@/components/states";
import { useChannels } from "@/features/channels/queries";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { AgentMenu } from "./AgentMenu";
import { AgentSwitch } from "./AgentSwitch";
import { CopyAgentForm } from "./CopyAgentForm";
import { messages } from "./messages";
import { NewAgentForm } from "./NewAgentForm";
import { useAgents, type Agent, type AgentSummary } from "./queries";
import { agentsRoute } from "./routes";

export function AgentsPage() {
  const t = useMessages(messages);
  const { slug: tenant, can } = useTenant();
  const navigate = agentsRoute.useNavigate();
  const [dialog, setDialog] = useState<"new" | "copy">();
  const close = () => setDialog(undefined);
  const edit = ({ slug: agent }: Agent) =>
    navigate({ to: "/t/$tenant/agents/$agent", params: { tenant, agent } });
  const agents = useAgents();

  const actions = can("settings_write") && (
    <Group gap="xs" justify="center">
      <Button variant="default" leftSection={<Copy size={16} />} onClick={() => setDialog("copy")}>
        {t.copy}
      </Button>
      <Button leftSection={<Plus size={16} />} onClick={() => setDialog("new")}>
        {t.newAgent}
      </Button>
    </Group>
  );
  return (
    <>
      <PageHeader
        title={t.title}
        description={t.description}
        actions={!!agents.data?.length && actions}
      />
      <QueryState
        query={agents}
        empty={<EmptyState icon={Bot} title={t.empty} description={t.emptyHint} action={actions} />}
      >
        {(rows) => <AgentsTable rows={rows} />}
      </QueryState>
      <Modal opened={dialog === "new"} onClose={close} title={t.newAgent} size="lg">
        <NewAgentForm onCreated={edit} />
      </Modal>
      <Modal opened={dialog === "copy"} onClose={close} title={t.copy}>
        <CopyAgentForm onCreated={edit} />
      </Modal>
    </>
  );
}

function AgentsTable({ rows }: { rows: AgentSummary[] }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { slug: tenant, can } = useTenant();
  const channels = useChannels().data ?? [];

  const columns: Column<AgentSummary>[] = [
    {
      header: words.name,
      cell: ({ slug: agent, name, unfilled }) => (
        <Group gap="4px 8px">
          <TextLink to="/t/$tenant/agents/$agent" params={{ tenant, agent }} fw={600} size="sm">
            {name}
          </TextLink>
          {unfilled.length > 0 && <Badge color="yellow">{t.unfilled(unfilled.length)}</Badge>}
        </Group>
      ),
    },
    {
      header: t.columns.channels,
      cell: (agent) =>
        agent.channels.length === 0 ? (
          <Text span inherit c="dimmed">
            {t.noChannel}
          </Text>
        ) : (
          channels
            .flatMap(({ slug, name }) => (agent.channels.includes(slug) ? [name] : []))
            .join(", ")
        ),
    },
    {
      header: t.columns.version,
      cell: ({ number, has_draft }) => (
        <Group gap="4px 8px">
          {number}
          {has_draft && <Badge color="blue">{t.hasDraft}</Badge>}
        </Group>
      ),
    },
    { header: t.columns.state, cell: (agent) => <AgentSwitch agent={agent} /> },
  ];
  if (can("settings_write")) {
    columns.push({
      header: words.actions,
      actions: true,
      cell: (agent) => <AgentMenu agent={agent} />,
    });
  }
  return <DataTable label={t.title} columns={columns} rows={rows} rowKey={({ slug }) => slug} />;
}
