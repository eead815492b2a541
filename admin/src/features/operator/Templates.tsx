import { LayoutTemplate } from "lucide-react";
import { api } from "@/api/client";
import { ListTable } from "@/components/ListTable";
import { RemoveButton } from "@/components/RemoveButton";
import { EmptyState } from "@/components/states";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { templatesKey, useTemplates } from "./queries";

export function Templates() {
  const t = useMessages(messages);
  const words = useMessages(common);
  return (
    <ListTable
      label={t.tabs.templates}
      list={useTemplates()}
      rowKey={({ id }) => id}
      empty={
        <EmptyState icon={LayoutTemplate} title={t.noTemplates} description={t.noTemplatesHint} />
      }
      columns={[
        { header: words.name, cell: ({ name }) => name },
        { header: t.agents, cell: ({ agents }) => agents.join(", ") },
        {
          header: words.actions,
          actions: true,
          cell: ({ id, name }) => (
            <RemoveButton
              label={words.delete}
              question={t.deleteQuestion(name)}
              consequence={t.deleteHint}
              remove={() =>
                api.DELETE("/api/templates/{template}", { params: { path: { template: id } } })
              }
              invalidate={templatesKey}
            />
          ),
        },
      ]}
    />
  );
}
