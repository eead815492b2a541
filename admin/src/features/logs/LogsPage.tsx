import { Button } from "@mantine/core";
import { RotateCw, ScrollText, SearchX } from "lucide-react";
import { api, unwrap } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { useTenant } from "@/api/session";
import { ButtonLink } from "@/components/links";
import { LoadMore } from "@/components/LoadMore";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, QueryState } from "@/components/states";
import { TraceDrawer } from "@/features/inbox/TraceDrawer";
import { useMessages } from "@/i18n";
import { LogFilters } from "./LogFilters";
import { LogTable } from "./LogTable";
import { messages } from "./messages";
import { useLogsSearch } from "./search";

export function LogsPage() {
  const t = useMessages(messages);
  const { slug, key } = useTenant();
  const [{ level, name, agent, conversation, trace }, change] = useLogsSearch();
  const filters = { level, name, agent, conversation };
  const logs = useCursorList({
    queryKey: key("logs", filters),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/logs", {
          params: { path: { tenant: slug }, query: { ...filters, cursor } },
          signal,
        }),
      ),
  });

  const empty = Object.values(filters).some(Boolean) ? (
    <EmptyState
      icon={SearchX}
      color="gray"
      {...(logs.hasNextPage ? t.noneYet : t.noMatch)}
      action={
        <ButtonLink to="/t/$tenant/logs" params={{ tenant: slug }} variant="default">
          {t.clear}
        </ButtonLink>
      }
    />
  ) : (
    <EmptyState icon={ScrollText} {...t.empty} />
  );

  return (
    <>
      <PageHeader
        title={t.title}
        description={t.description}
        actions={
          <Button
            variant="default"
            leftSection={<RotateCw size={16} />}
            loading={logs.isRefetching}
            onClick={() => void logs.refetch()}
          >
            {t.refresh}
          </Button>
        }
      />
      <LogFilters />
      <QueryState query={logs} empty={empty}>
        {(entries) => <LogTable entries={entries} />}
      </QueryState>
      <LoadMore list={logs} />
      <TraceDrawer trace={trace ?? null} onClose={() => change({ trace: undefined })} />
    </>
  );
}
