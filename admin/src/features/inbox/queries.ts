import { useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { useTenant } from "@/api/session";
import type { views } from "./routes";

export type Conversation = Schemas["ConversationSummary"];

export interface Filters {
  view?: (typeof views)[number];
  channel?: string;
  unread?: true;
}

/** The most that one "answer these now" takes. */
export const maxAnswered = 100;

export function useConversations({ view = "all", channel, unread }: Filters) {
  const { slug, key } = useTenant();
  const query = { view, channel, unread, limit: view === "missed" ? maxAnswered : undefined };
  return useCursorList({
    queryKey: key("conversations", "lists", query),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/conversations", {
          params: { path: { tenant: slug }, query: { ...query, cursor } },
          signal,
        }),
      ),
  });
}

/** A tenant's agents or channels, for their names. Staff may not list them, and get none. */
export function useNamed(kind: "agents" | "channels") {
  const { slug, key, can } = useTenant();
  const { data } = useQuery({
    queryKey: key(kind, { names: true }),
    enabled: can("settings_read"),
    staleTime: 60_000,
    queryFn: async ({ signal }): Promise<{ slug: string; name: string }[]> => {
      const params = { path: { tenant: slug }, query: { limit: 100 } };
      return (await unwrap(api.GET(`/api/tenants/{tenant}/${kind}`, { params, signal }))).items;
    },
  });
  return {
    all: data,
    nameOf: (wanted: string | null) => data?.find((item) => item.slug === wanted)?.name,
  };
}
