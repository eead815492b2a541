import { Group, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Contact, Search, SearchX } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { useCursorList } from "@/api/queries";
import { useTenant } from "@/api/session";
import { DataTable, type Column } from "@/components/DataTable";
import { LoadMore } from "@/components/LoadMore";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, QueryState } from "@/components/states";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { ConversationLinks } from "./ConversationLinks";
import { ContactAvatar, useContactName } from "./identity";
import { messages } from "./messages";
import { contactsRoute } from "./routes";

export function ContactsPage() {
  const t = useMessages(messages);
  const { slug, key } = useTenant();
  const { q = "" } = contactsRoute.useSearch();
  const navigate = contactsRoute.useNavigate();
  const [search] = useDebouncedValue(q.trim(), 250);
  const columns = useColumns();
  const contacts = useCursorList({
    queryKey: key("contacts", { search }),
    fetchPage: (cursor, signal) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/contacts", {
          params: { path: { tenant: slug }, query: { search: search || undefined, cursor } },
          signal,
        }),
      ),
  });

  // The URL changes a moment after a key is pressed, so the field keeps its own text meanwhile.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (field.current && field.current !== document.activeElement) field.current.value = q;
  }, [q]);

  return (
    <>
      <PageHeader title={t.title} description={t.description} />
      <TextInput
        ref={field}
        type="search"
        mb="md"
        maw={420}
        maxLength={100}
        aria-label={t.search}
        placeholder={t.searchHint}
        leftSection={<Search size={16} />}
        defaultValue={q}
        onChange={(event) =>
          void navigate({ search: { q: event.currentTarget.value || undefined }, replace: true })
        }
      />
      <QueryState
        query={contacts}
        empty={
          search ? (
            <EmptyState icon={SearchX} color="gray" {...t.noMatch} />
          ) : (
            <EmptyState icon={Contact} {...t.empty} />
          )
        }
      >
        {(rows) => (
          <DataTable
            label={t.title}
            columns={columns}
            // Two words of one name can match on different pages.
            rows={[...new Map(rows.map((row) => [row.id, row])).values()]}
            rowKey={({ id }) => id}
          />
        )}
      </QueryState>
      <LoadMore list={contacts} />
    </>
  );
}

function useColumns(): Column<Schemas["ContactView"]>[] {
  const t = useMessages(messages);
  const format = useFormat();
  const nameOf = useContactName();
  return [
    {
      header: t.name,
      cell: (contact) => (
        <Group gap="xs" wrap="nowrap">
          <ContactAvatar name={contact.name} size={30} />
          <Text inherit fw={600} style={{ overflowWrap: "anywhere" }}>
            {nameOf(contact)}
          </Text>
        </Group>
      ),
    },
    {
      header: t.phone,
      cell: ({ phone }) =>
        phone && <span style={{ whiteSpace: "nowrap" }}>{format.phone(phone)}</span>,
    },
    {
      header: t.notes,
      cell({ details }) {
        const text = Object.entries(details)
          .map(([label, value]) => `${label}: ${value}`)
          .join(" · ");
        return (
          text && (
            <Text inherit lineClamp={2} maw="22rem">
              {text}
            </Text>
          )
        );
      },
    },
    { header: t.since, hideOnPhone: true, cell: (row) => <Time at={row.created_at} as="date" /> },
    { header: t.conversations, cell: (row) => <ConversationLinks ids={row.conversations} /> },
  ];
}
