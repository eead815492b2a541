import { Group } from "@mantine/core";
import { useTenant } from "@/api/session";
import { TextLink } from "@/components/links";
import { useChannelNames } from "@/features/inbox/queries";
import { useMessages } from "@/i18n";
import { messages } from "./messages";

/** A contact has one conversation on each channel, and its id ends in that channel. */
export function ConversationLinks({ ids }: { ids: string[] }) {
  const t = useMessages(messages);
  const { slug } = useTenant();
  const channels = useChannelNames();
  return (
    <Group gap="2px 12px">
      {ids.map((id, index) => (
        <TextLink
          key={id}
          size="sm"
          to="/t/$tenant/inbox"
          params={{ tenant: slug }}
          search={{ conversation: id }}
        >
          {channels.get(id.slice(id.indexOf(".") + 1)) ??
            (ids.length > 1 ? t.numbered(index + 1) : t.openConversation)}
        </TextLink>
      ))}
    </Group>
  );
}
