import { Tabs } from "@mantine/core";
import { PageHeader } from "@/components/PageHeader";
import { useMessages } from "@/i18n";
import { BusinessForm } from "./BusinessForm";
import { messages } from "./messages";
import { Models } from "./Models";
import { settingsRoute } from "./routes";

export function SettingsPage() {
  const t = useMessages(messages);
  const { tab = "business" } = settingsRoute.useSearch();
  const navigate = settingsRoute.useNavigate();
  return (
    <>
      <PageHeader title={t.title} />
      <Tabs value={tab} onChange={(next) => void navigate({ search: { tab: next as typeof tab } })}>
        <Tabs.List mb="md">
          <Tabs.Tab value="business">{t.business}</Tabs.Tab>
          <Tabs.Tab value="models">{t.models}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="business" maw={560}>
          <BusinessForm />
        </Tabs.Panel>
        <Tabs.Panel value="models">
          <Models />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
