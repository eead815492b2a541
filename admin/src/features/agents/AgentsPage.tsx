import { PageHeader } from "@/components/PageHeader";
import { useMessages } from "@/i18n";
import { messages } from "./messages";

export function AgentsPage() {
  const t = useMessages(messages);
  return <PageHeader title={t.title} />;
}
