import { Badge, Group } from "@mantine/core";
import { Users } from "lucide-react";
import { api, unwrap } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { useMe, useTenant } from "@/api/session";
import { ListTable } from "@/components/ListTable";
import { EmptyState } from "@/components/states";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { MemberMenu } from "./MemberMenu";
import { messages } from "./messages";
import { grantableBy } from "./RoleChoice";

export function Members() {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { user } = useMe();
  const { slug: tenant, key, role } = useTenant();
  const members = useCursorList({
    queryKey: key("members"),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/members", {
          params: { path: { tenant }, query: { cursor } },
          signal,
        }),
      ),
  });

  return (
    <ListTable
      label={t.people}
      list={members}
      rowKey={(member) => member.id}
      empty={<EmptyState icon={Users} title={t.nobody} description={t.nobodyHint} />}
      columns={[
        {
          header: words.name,
          cell: (member) => (
            <Group gap="xs" fw={600} mih={28}>
              {member.name}
              {member.id === user.id && <Badge>{t.you}</Badge>}
            </Group>
          ),
        },
        { header: words.email, cell: (member) => member.email },
        {
          header: t.role,
          cell: (member) => (
            <span title={t.roleHints[member.role]}>{words.roles[member.role]}</span>
          ),
        },
        {
          header: words.actions,
          actions: true,
          cell: (member) =>
            member.id !== user.id &&
            grantableBy(role).includes(member.role) && <MemberMenu member={member} />,
        },
      ]}
    />
  );
}
