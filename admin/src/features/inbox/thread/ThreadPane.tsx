import { Box, Button, Drawer } from "@mantine/core";
import { useDocumentVisibility, useLocalStorage, useMediaQuery } from "@mantine/hooks";
import { SearchX } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { hasStatus } from "@/api/errors";
import { useTenant } from "@/api/session";
import { EmptyState, ErrorState, LoadingState } from "@/components/states";
import { ContactCard } from "@/features/contacts/ContactCard";
import { useContactName } from "@/features/contacts/identity";
import { useMessages } from "@/i18n";
import { useInboxSearch } from "../search";
import { useShortcut } from "../shortcuts";
import { useMarkRead } from "./actions";
import { Composer } from "./Composer";
import { HandlingBar } from "./HandlingBar";
import { MessageList } from "./MessageList";
import { messages } from "./messages";
import classes from "./Thread.module.css";
import { ThreadHeader } from "./ThreadHeader";
import { useThread, type Thread } from "./useThread";

export function ThreadPane({ id }: { id: string }) {
  const t = useMessages(messages);
  const [, change] = useInboxSearch();
  const { query, loadOlder } = useThread(id);
  const older = query.data?.older;

  if (query.data) {
    const earlier = older && (
      <Button
        variant="default"
        size="xs"
        loading={loadOlder.isPending}
        onClick={() => loadOlder.mutate(older)}
      >
        {t.loadOlder}
      </Button>
    );
    return <OpenThread id={id} thread={query.data} earlier={earlier} />;
  }
  // A malformed id in the address is refused as invalid.
  if ([400, 404, 422].some((status) => hasStatus(query.error, status))) {
    const back = <Button onClick={() => change({ conversation: undefined })}>{t.back}</Button>;
    return <EmptyState icon={SearchX} color="gray" {...t.notFound} action={back} />;
  }
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return (
    <Box flex={1} p="md" mb="auto">
      <LoadingState />
    </Box>
  );
}

function OpenThread(props: { id: string; thread: Thread; earlier: ReactNode }) {
  const t = useMessages(messages);
  const { can } = useTenant();
  const { id, thread } = props;
  const { conversation } = thread;
  const name = useContactName()(conversation);
  const scroller = useRef<HTMLDivElement>(null);
  const contact = useContactPanel();
  useShortcut("contact", contact.toggle);
  useMarkRead(conversation, useDocumentVisibility() === "visible");

  const card = <ContactCard contact={conversation.contact} current={conversation} />;
  return (
    <>
      <section className={classes.thread} aria-label={t.conversationWith(name)}>
        <ThreadHeader
          id={id}
          conversation={conversation}
          contactShown={contact.shown}
          onToggleContact={contact.toggle}
        />
        <HandlingBar id={id} conversation={conversation} />
        <MessageList ref={scroller} id={id} thread={thread} earlier={props.earlier} />
        {can("inbox_write") ? (
          <Composer
            id={id}
            blocked={conversation.reply_blocked}
            onSend={() => scroller.current?.scrollTo({ top: 0 })}
          />
        ) : (
          <p className={classes.readOnly}>{t.readOnly}</p>
        )}
      </section>
      {contact.beside && contact.shown && (
        <section className={classes.contact} aria-label={t.contact}>
          {card}
        </section>
      )}
      <Drawer
        opened={!contact.beside && contact.shown}
        onClose={contact.toggle}
        position="right"
        size="sm"
        title={t.contact}
      >
        {card}
      </Drawer>
    </>
  );
}

/** On a wide screen the contact sits beside the thread until put away; elsewhere it is a drawer. */
function useContactPanel() {
  const immediately = { getInitialValueInEffect: false };
  const beside = useMediaQuery("(min-width: 80em)", false, immediately);
  const kept = useLocalStorage({ key: "lastro-contact-panel", defaultValue: true, ...immediately });
  const passing = useState(false);
  const [shown, setShown] = beside ? kept : passing;
  return { beside, shown, toggle: () => setShown(!shown) };
}
