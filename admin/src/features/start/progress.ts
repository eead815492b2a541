import { useLocalStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useTenant } from "@/api/session";
import { useChannels } from "@/features/channels/queries";
import { useModels } from "@/features/settings/queries";

export type Progress = NonNullable<ReturnType<typeof useProgress>["data"]>;

/** How far the tenant has come, read from what it has. Only "tried" is remembered by the browser. */
export function useProgress() {
  const { slug } = useTenant();
  const [tried, setTried] = useLocalStorage({
    key: `lastro-tried:${slug}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const [models, agent, channels] = [useModels(), useFirstAgent(), useChannels()];

  function read() {
    if (!models.data || agent.data === undefined || !channels.data) return undefined;
    const numbers = channels.data.filter(({ provider }) => provider !== "simulator");
    const connected = numbers.find(({ connection }) => connection?.state === "connected");
    const first = agent.data;
    const briefed =
      first && (first.unfilled.length === 0 || Object.values(first.variables).some(Boolean));
    return {
      models: models.data,
      agent: first,
      channel: connected ?? numbers[0],
      done: {
        model: Boolean(models.data.tiers.default),
        agent: Boolean(briefed),
        try: Boolean(first && (tried || connected)),
        connect: Boolean(connected),
      },
      markTried: () => setTried(true),
    };
  }

  return {
    data: read(),
    error: models.error ?? agent.error ?? channels.error,
    refetch: () => [models, agent, channels].map((query) => query.refetch()),
  };
}

/** The agent on a channel, or else the first. One query, so that a new agent appears in one go. */
function useFirstAgent() {
  const { slug: tenant, key } = useTenant();
  return useQuery({
    queryKey: key("agents", "first"),
    async queryFn({ signal }) {
      const { items } = await unwrap(
        api.GET("/api/tenants/{tenant}/agents", { params: { path: { tenant } }, signal }),
      );
      const agent = (items.find(({ channels }) => channels.length > 0) ?? items[0])?.slug;
      if (!agent) return null;
      return unwrap(
        api.GET("/api/tenants/{tenant}/agents/{agent}", {
          params: { path: { tenant, agent } },
          signal,
        }),
      );
    },
  });
}
