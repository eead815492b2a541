import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { useTenant } from "@/api/session";

export type Agent = Schemas["AgentDetail"];
export type AgentSummary = Schemas["AgentSummary"];
export type Spec = Schemas["AgentSpec"];

/** A tenant has at most 30 agents, so one page holds them all. */
export function useAgents(ofTenant?: string) {
  const { slug } = useTenant();
  const tenant = ofTenant ?? slug;
  return useQuery({
    queryKey: ["tenant", tenant, "agents", "every"],
    async queryFn({ signal }) {
      const params = { path: { tenant }, query: { limit: 100 } };
      return (await unwrap(api.GET("/api/tenants/{tenant}/agents", { params, signal }))).items;
    },
  });
}

export function useAgent(agent: string) {
  const { slug, key } = useTenant();
  return useQuery({
    queryKey: key("agents", "detail", agent),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/agents/{agent}", {
          params: { path: { tenant: slug, agent } },
          signal,
        }),
      ),
  });
}

/** What every write to an agent needs. `keep` shows the answer without waiting for a refresh. */
export function useAgentWrites(agent: AgentSummary) {
  const { slug, key } = useTenant();
  const queryClient = useQueryClient();
  return {
    path: { tenant: slug, agent: agent.slug },
    version: agent.version,
    invalidate: [key("agents")],
    keep: async (call: Promise<{ data?: Agent }>) => {
      const next = await unwrap(call);
      queryClient.setQueryData(key("agents", "detail", agent.slug), next);
      return next;
    },
  };
}
