import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { useTenant } from "@/api/session";
import { TextLink } from "@/components/links";
import { Time } from "@/components/Time";
import { useAgentNames, type Conversation } from "@/features/inbox/queries";
import { useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { ConversationLinks } from "./ConversationLinks";
import { ContactAvatar, useContactName } from "./identity";
import { messages } from "./messages";

interface Props {
  contact: Schemas["ContactView"];
  /** The conversation that the card sits beside. */
  current: Conversation;
}

export function ContactCard({ contact, current }: Props) {
  const t = useMessages(messages);
  const format = useFormat();
  const { slug, can } = useTenant();
  const name = useContactName()(contact);
  const agent = useAgentNames().get(current.agent ?? "");
  const details = Object.entries(contact.details);
  const others = contact.conversations.filter((id) => id !== current.id);
  return (
    <Stack gap="lg" style={{ overflowWrap: "anywhere" }}>
      <Stack align="center" ta="center" gap={0}>
        <ContactAvatar name={contact.name} group={current.is_group} size={64} />
        <Text fw={650} mt={8}>
          {name}
        </Text>
        {contact.name && contact.phone && (
          <Text size="sm" c="dimmed">
            {format.phone(contact.phone)}
          </Text>
        )}
      </Stack>
      <Stack component="dl" gap="sm" m={0}>
        <Fact label={t.since}>
          <Time at={contact.created_at} as="date" />
        </Fact>
        {agent && <Fact label={t.agent}>{agent}</Fact>}
        {current.assignee && <Fact label={t.assignee}>{current.assignee.name}</Fact>}
        <Fact label={t.details}>
          {details.length === 0 && t.noDetails}
          {details.map(([label, value]) => (
            <div key={label}>
              <Text span inherit fw={600}>
                {label}:
              </Text>{" "}
              {value}
            </div>
          ))}
        </Fact>
        {others.length > 0 && (
          <Fact label={t.otherConversations}>
            <ConversationLinks ids={others} />
          </Fact>
        )}
      </Stack>
      {can("settings_read") && (
        <TextLink
          size="sm"
          to="/t/$tenant/logs"
          params={{ tenant: slug }}
          search={{ conversation: current.id }}
        >
          {t.seeLogs}
        </TextLink>
      )}
    </Stack>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <Text component="dt" size="xs" c="dimmed">
        {label}
      </Text>
      <Text component="dd" size="sm" mt={2}>
        {children}
      </Text>
    </div>
  );
}
