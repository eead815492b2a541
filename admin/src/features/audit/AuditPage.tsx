import { api, unwrap } from "@/api/client";
import { useTenant } from "@/api/session";
import { PageHeader } from "@/components/PageHeader";
import { useAgents } from "@/features/agents/queries";
import { useChannels } from "@/features/channels/queries";
import { modelMessages } from "@/features/settings/modelMessages";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { Receipts } from "./Receipts";
import { auditRoute, effects } from "./routes";
import type { NameOf } from "./Sentence";

export function AuditPage() {
  const t = useMessages(messages);
  const { slug: tenant, key } = useTenant();
  const navigate = auditRoute.useNavigate();
  return (
    <>
      <PageHeader title={t.title} description={t.description} />
      <Receipts
        queryKey={key("receipts")}
        fetchPage={(query, signal) =>
          unwrap(
            api.GET("/api/tenants/{tenant}/receipts", {
              params: { path: { tenant }, query },
              signal,
            }),
          )
        }
        effects={effects}
        search={auditRoute.useSearch()}
        onSearch={(search) => void navigate({ search, replace: true, resetScroll: false })}
        tenant={tenant}
        nameOf={useNames()}
      />
    </>
  );
}

function useNames(): NameOf {
  const slots = Object.entries(useMessages(modelMessages).slots).map(([slug, { name }]) => ({
    slug,
    name,
  }));
  const [agents, channels] = [useAgents().data, useChannels().data];
  const named: Record<string, { slug: string; name: string }[] | undefined> = {
    agent: agents,
    variable: agents,
    conversation: agents,
    channel: channels,
    model: slots,
  };
  return (effect, slug) => named[effect]?.find((item) => item.slug === slug)?.name;
}
