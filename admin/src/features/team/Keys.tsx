import { Badge, Group } from "@mantine/core";
import { KeyRound } from "lucide-react";
import { api, unwrap } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { useTenant } from "@/api/session";
import { ListTable } from "@/components/ListTable";
import { RemoveButton } from "@/components/RemoveButton";
import { EmptyState } from "@/components/states";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";

export function Keys() {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { slug: tenant, key } = useTenant();
  const keys = useCursorList({
    queryKey: key("keys"),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/keys", {
          params: { path: { tenant }, query: { cursor } },
          signal,
        }),
      ),
  });

  return (
    <ListTable
      label={t.keys}
      list={keys}
      rowKey={({ id }) => id}
      empty={<EmptyState icon={KeyRound} title={t.noKeys} description={t.noKeysHint} />}
      columns={[
        { header: t.key, cell: ({ name }) => name },
        {
          header: t.scopes,
          cell: ({ scopes }) => (
            <Group gap={4}>
              {scopes.map((scope) => (
                <Badge key={scope} color="gray">
                  {t.scopeNames[scope]}
                </Badge>
              ))}
            </Group>
          ),
        },
        { header: t.createdBy, cell: ({ created_by }) => created_by.name },
        { header: t.created, cell: ({ created_at }) => <Time at={created_at} as="date" /> },
        {
          header: words.actions,
          actions: true,
          cell: ({ id, name }) => (
            <RemoveButton
              label={t.revoke}
              question={t.revokeQuestion(name)}
              consequence={t.revokeHint}
              remove={() =>
                api.DELETE("/api/tenants/{tenant}/keys/{key}", {
                  params: { path: { tenant, key: id } },
                })
              }
              invalidate={key("keys")}
            />
          ),
        },
      ]}
    />
  );
}
