import { Badge, VisuallyHidden } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { Reply, UserRound } from "lucide-react";
import { useEffect, useRef } from "react";
import { useTenant } from "@/api/session";
import { Time } from "@/components/Time";
import { ContactAvatar, useContactName } from "@/features/contacts/identity";
import { useMessages } from "@/i18n";
import { labelled } from "../labelled";
import { messages } from "../messages";
import type { Conversation } from "../queries";
import { vocabulary } from "../vocabulary";
import classes from "./List.module.css";

export function ConversationRow(props: { conversation: Conversation; selected?: boolean }) {
  const t = useMessages(messages);
  const words = useMessages(vocabulary);
  const { slug } = useTenant();
  const nameOf = useContactName();
  const { conversation, selected } = props;
  const { id, preview, unread, attention, assignee } = conversation;
  // A missed message may have been written long before it reached us.
  const at = conversation.missed && preview ? preview.at : conversation.active_at;
  const holder = assignee?.name ?? (!attention && conversation.paused_until && t.withPerson);

  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  return (
    <li ref={row}>
      <Link
        to="/t/$tenant/inbox"
        params={{ tenant: slug }}
        search={(old) => ({ ...old, conversation: id })}
        className={classes.row}
        data-selected={selected || undefined}
        data-unread={unread > 0 || undefined}
      >
        <ContactAvatar name={conversation.name} group={conversation.is_group} />
        <div className={classes.lines}>
          <div className={classes.line}>
            <bdi className={classes.name}>{nameOf(conversation)}</bdi>
            {at && <Time at={at} />}
          </div>
          <div className={classes.line}>
            {preview?.ours && <Reply size={14} role="img" aria-label={t.ours} />}
            <bdi className={classes.preview}>
              {preview && (preview.text ?? labelled(words.kinds, preview.kind))}
            </bdi>
            {unread > 0 && (
              <Badge variant="filled" size="sm" radius="xl" px={6} flex="none">
                <span aria-hidden>{unread}</span>
                <VisuallyHidden>{t.unread(unread)}</VisuallyHidden>
              </Badge>
            )}
          </div>
          {(attention || holder) && (
            <div className={classes.line}>
              {attention && (
                <Badge size="sm" flex="none" color={conversation.missed ? "red" : "yellow"}>
                  {words.reasons[attention]}
                </Badge>
              )}
              {holder && (
                <Badge size="sm" color="gray" leftSection={<UserRound size={11} />}>
                  {holder}
                </Badge>
              )}
            </div>
          )}
        </div>
      </Link>
    </li>
  );
}
