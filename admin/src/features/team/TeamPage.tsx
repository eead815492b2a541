import { Button, Tabs } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useTenant } from "@/api/session";
import { PageHeader } from "@/components/PageHeader";
import { useMessages } from "@/i18n";
import { Invitations } from "./Invitations";
import { InviteDialog } from "./InviteDialog";
import { KeyDialog } from "./KeyDialog";
import { Keys } from "./Keys";
import { Members } from "./Members";
import { messages } from "./messages";
import { grantableBy } from "./RoleChoice";
import { teamRoute } from "./routes";

export function TeamPage() {
  const t = useMessages(messages);
  const tenant = useTenant();
  const { tab = "people" } = teamRoute.useSearch();
  const navigate = teamRoute.useNavigate();
  const [adding, { open, close }] = useDisclosure();

  return (
    <>
      <PageHeader
        title={t.title}
        description={t.description}
        actions={
          <Button leftSection={<Plus size={16} />} onClick={open}>
            {tab === "keys" ? t.newKey : t.invite}
          </Button>
        }
      />
      <Tabs
        value={tab}
        keepMounted={false}
        onChange={(next) => void navigate({ search: { tab: next as typeof tab } })}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="people">{t.people}</Tabs.Tab>
          <Tabs.Tab value="keys">{t.keys}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="people">
          <Members />
          <Invitations />
          {adding && (
            <InviteDialog
              tenant={tenant}
              roles={grantableBy(tenant.role)}
              suggested="staff"
              onClose={close}
            />
          )}
        </Tabs.Panel>
        <Tabs.Panel value="keys">
          <Keys />
          {adding && <KeyDialog onClose={close} />}
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
