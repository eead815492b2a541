import { Box, Group, Text } from "@mantine/core";
import { CircleCheck, Inbox, SearchX } from "lucide-react";
import { useTenant } from "@/api/session";
import { ButtonLink } from "@/components/links";
import { LoadMore } from "@/components/LoadMore";
import { EmptyState, LoadingState, QueryState } from "@/components/states";
import { useMessages } from "@/i18n";
import { messages } from "../messages";
import { useConversations } from "../queries";
import { useInboxSearch } from "../search";
import { useShortcut } from "../shortcuts";
import { ShortcutsHelp } from "../ShortcutsHelp";
import { AnswerMissed } from "./AnswerMissed";
import { ConversationRow } from "./ConversationRow";
import { ListFilters } from "./ListFilters";
import classes from "./List.module.css";

export function ListPane() {
  const t = useMessages(messages);
  const [search, change] = useInboxSearch();
  const list = useConversations(search);
  const rows = list.data ?? [];

  function move(step: number) {
    const row = rows[rows.findIndex(({ id }) => id === search.conversation) + step];
    if (row) change({ conversation: row.id });
  }
  useShortcut("next", () => move(1));
  useShortcut("previous", () => move(-1));

  return (
    <>
      <div className={classes.head}>
        <Group justify="space-between">
          <Text aria-hidden fz="h2" fw={650}>
            {t.title}
          </Text>
          <ShortcutsHelp />
        </Group>
        <ListFilters />
      </div>
      {search.view === "missed" && rows.length > 0 && <AnswerMissed conversations={rows} />}
      <div className={classes.scroll}>
        <QueryState
          query={list}
          // A filtered page can be empty and still have more behind it.
          empty={<NoConversations unfinished={list.hasNextPage} />}
          loading={
            <Box p="sm">
              <LoadingState rows={6} height={60} />
            </Box>
          }
        >
          {(conversations) => (
            <ul className={classes.rows} aria-label={t.title}>
              {conversations.map((conversation) => (
                <ConversationRow
                  key={conversation.id}
                  conversation={conversation}
                  selected={conversation.id === search.conversation}
                />
              ))}
            </ul>
          )}
        </QueryState>
        <LoadMore list={list} />
      </div>
    </>
  );
}

function NoConversations({ unfinished }: { unfinished: boolean }) {
  const t = useMessages(messages);
  const { slug, can } = useTenant();
  const [{ view = "all", channel, unread }] = useInboxSearch();
  if (channel || unread)
    return <EmptyState icon={SearchX} color="gray" {...(unfinished ? t.noneYet : t.noMatch)} />;
  if (view !== "all") return <EmptyState icon={CircleCheck} {...t.empty[view]} />;
  const action = can("settings_write") && (
    <ButtonLink to="/t/$tenant/start" params={{ tenant: slug }} variant="default">
      {t.firstSteps}
    </ButtonLink>
  );
  return <EmptyState icon={Inbox} {...t.empty.all} action={action} />;
}
