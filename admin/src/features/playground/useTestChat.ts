import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { pace } from "@/features/inbox/pulse";

export interface ChatAddress {
  agent: string;
  draft: boolean;
  chat: string;
}

/** What was sent from here since the message `after`. The server lists it a moment later. */
interface Sent {
  after?: string;
  texts: string[];
}

export function useTestChat({ agent, draft, chat }: ChatAddress) {
  const { slug, key } = useTenant();
  const path = { tenant: slug, agent, chat };
  const [sent, setSent] = useState<Sent>({ texts: [] });

  const query = useQuery({
    queryKey: key("playground", agent, draft, chat),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/playground/{agent}/{chat}", {
          params: { path, query: { draft, limit: 100 } },
          signal,
        }),
      ),
    staleTime: 0,
    refetchInterval: ({ state: { data } }) =>
      data?.answering || notListed(sent, data?.messages).length > 0 ? pace(600) : false,
  });
  const waiting = notListed(sent, query.data?.messages);

  const post = useApiMutation({
    mutationFn: (text: string) =>
      api.POST("/api/tenants/{tenant}/playground/{agent}/{chat}", {
        params: { path },
        body: { draft, text },
      }),
  });

  /** Tells whether the server took the message. */
  async function send(text: string): Promise<boolean> {
    setSent(
      waiting.length > 0
        ? { ...sent, texts: [...sent.texts, text] }
        : { after: query.data?.messages[0]?.id, texts: [text] },
    );
    try {
      await post.mutateAsync(text);
      return true;
    } catch {
      setSent(({ after, texts }) => ({
        after,
        texts: texts.filter((_, index) => index !== texts.lastIndexOf(text)),
      }));
      return false;
    }
  }

  return { query, waiting, send };
}

function notListed({ after, texts }: Sent, newestFirst: Schemas["MessageView"][] = []) {
  const end = newestFirst.findIndex(({ id }) => id === after);
  const since = end < 0 ? newestFirst : newestFirst.slice(0, end);
  return texts.slice(since.filter(({ author }) => author === "contact").length);
}
