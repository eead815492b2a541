import { Button, Group, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { api, unwrap } from "@/api/client";
import { useTenant } from "@/api/session";
import { useContactName } from "@/features/contacts/identity";
import { useAgentNames } from "@/features/inbox/queries";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { useLogsSearch } from "./search";

const levels = ["warning", "error"] as const;

export function LogFilters() {
  const t = useMessages(messages);
  const [search, change] = useLogsSearch();
  const agents = Object.fromEntries(useAgentNames());
  // A deleted agent still has events.
  if (search.agent) agents[search.agent] ??= search.agent;
  return (
    <Group gap="xs" mb="md" align="flex-end">
      <Filter
        label={t.level}
        options={t.atLeast}
        value={search.level}
        onChange={(value) => change({ level: levels.find((level) => level === value) })}
      />
      <Filter
        label={t.agent}
        options={agents}
        value={search.agent}
        onChange={(agent) => change({ agent })}
      />
      <Filter
        label={t.event}
        options={t.events}
        value={search.name}
        onChange={(name) => change({ name })}
      />
      {search.conversation && (
        <ConversationFilter
          id={search.conversation}
          onClear={() => change({ conversation: undefined })}
        />
      )}
    </Group>
  );
}

interface FilterProps {
  label: string;
  options: Record<string, string>;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

function Filter({ label, options, value = "", onChange }: FilterProps) {
  const t = useMessages(messages);
  const choices = Object.entries(options).map(([value, label]) => ({ value, label }));
  return (
    <NativeSelect
      flex={{ base: "1 1 9rem", sm: "0 1 14rem" }}
      label={label}
      data={[{ value: "", label: t.all }, ...choices]}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
    />
  );
}

function ConversationFilter({ id, onClear }: { id: string; onClear: () => void }) {
  const t = useMessages(messages);
  const { slug, key } = useTenant();
  const nameOf = useContactName();
  const { data } = useQuery({
    queryKey: key("logs", "conversation", id),
    queryFn: () =>
      unwrap(
        api.GET("/api/tenants/{tenant}/conversations/{conversation}", {
          params: { path: { tenant: slug, conversation: id } },
        }),
      ),
  });
  const label = data ? t.onlyWith(nameOf(data)) : t.oneConversation;
  return (
    <Button
      variant="light"
      maw="100%"
      aria-label={t.removeFilter(label)}
      rightSection={<X size={14} />}
      onClick={onClear}
    >
      {label}
    </Button>
  );
}
