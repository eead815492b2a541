import { Title } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { useTenant } from "@/api/session";
import { ListTable } from "@/components/ListTable";
import { RemoveButton } from "@/components/RemoveButton";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { grantableBy } from "./RoleChoice";

export function Invitations() {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { slug: tenant, key, role } = useTenant();
  const invitations = useCursorList({
    queryKey: key("invitations"),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/invitations", {
          params: { path: { tenant }, query: { cursor } },
          signal,
        }),
      ),
  });
  if (invitations.isPending || (invitations.data?.length === 0 && !invitations.hasNextPage))
    return null;

  return (
    <>
      <Title order={2} mt="xl" mb="sm">
        {t.invitations}
      </Title>
      <ListTable
        label={t.invitations}
        list={invitations}
        rowKey={(invitation) => invitation.id}
        columns={[
          { header: words.email, cell: (invitation) => invitation.email },
          { header: t.role, cell: (invitation) => words.roles[invitation.role] },
          {
            header: t.expires,
            cell: ({ expires_at }) => expires_at && <Time at={expires_at} as="date" />,
          },
          {
            header: words.actions,
            actions: true,
            cell: (invitation) =>
              grantableBy(role).includes(invitation.role) && (
                <RemoveButton
                  label={t.withdraw}
                  question={t.withdrawQuestion(invitation.email)}
                  consequence={t.withdrawHint}
                  remove={() =>
                    api.DELETE("/api/tenants/{tenant}/invitations/{invitation}", {
                      params: { path: { tenant, invitation: invitation.id } },
                    })
                  }
                  invalidate={key("invitations")}
                />
              ),
          },
        ]}
      />
    </>
  );
}
