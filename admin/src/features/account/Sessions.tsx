import { Badge } from "@mantine/core";
import { api, unwrap, type Schemas } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { ListTable } from "@/components/ListTable";
import { RemoveButton } from "@/components/RemoveButton";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";

export const sessionsKey = ["sessions"];

// A user agent also names those that it descends from, so the order matters.
const browsers = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const systems = {
  Android: /Android/,
  iPhone: /iPhone/,
  iPad: /iPad/,
  Windows: /Windows/,
  Mac: /Mac/,
  Linux: /Linux/,
};

export function Sessions() {
  const t = useMessages(messages);
  const words = useMessages(common);
  const sessions = useCursorList({
    queryKey: sessionsKey,
    fetchPage: (cursor, signal) =>
      unwrap(api.GET("/api/me/sessions", { params: { query: { cursor } }, signal })),
  });

  function device({ user_agent }: Schemas["SessionView"]) {
    const [browser, system] = [browsers, systems].map(
      (names) => Object.entries(names).find(([, sign]) => sign.test(user_agent ?? ""))?.[0],
    );
    return browser && system ? t.browserOn(browser, system) : t.unknownDevice;
  }

  return (
    <ListTable
      label={t.sessions}
      list={sessions}
      rowKey={(session) => session.id}
      columns={[
        { header: t.device, cell: device },
        { header: t.signedInAt, cell: (session) => <Time at={session.created_at} as="dateTime" /> },
        {
          header: words.actions,
          actions: true,
          cell: (session) =>
            session.current ? (
              <Badge miw="max-content">{t.thisDevice}</Badge>
            ) : (
              <RemoveButton
                label={t.disconnect}
                question={t.disconnectTitle(device(session))}
                consequence={t.disconnectHint}
                remove={() =>
                  api.DELETE("/api/me/sessions/{session}", {
                    params: { path: { session: session.id } },
                  })
                }
                invalidate={sessionsKey}
              />
            ),
        },
      ]}
    />
  );
}
