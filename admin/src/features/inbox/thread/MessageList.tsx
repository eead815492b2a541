import { Clock } from "lucide-react";
import { Fragment, type ReactNode, type Ref } from "react";
import type { Schemas } from "@/api/client";
import { ChatBubble } from "@/components/ChatBubble";
import { useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { MessageBubble } from "./MessageBubble";
import { messages } from "./messages";
import classes from "./Thread.module.css";
import type { Thread } from "./useThread";

interface Props {
  ref: Ref<HTMLDivElement>;
  id: string;
  thread: Thread;
  /** The button that loads older messages, if there are any. */
  earlier: ReactNode;
}

export function MessageList({ ref, id, thread, earlier }: Props) {
  const t = useMessages(messages);
  const format = useFormat();
  const { pending, answering } = thread.conversation;
  const oldestFirst = thread.messages.toReversed();
  const days = oldestFirst.map(({ at }) => format.date(at));
  return (
    // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must scroll it
    <div ref={ref} className={classes.scroller} role="log" aria-label={t.messages} tabIndex={0}>
      <div className={classes.messages}>
        {earlier && <div className={classes.between}>{earlier}</div>}
        {oldestFirst.map((message, index) => (
          <Fragment key={message.id}>
            {days[index] !== days[index - 1] && (
              <div className={classes.between}>{days[index]}</div>
            )}
            <MessageBubble id={id} message={message} />
          </Fragment>
        ))}
        {pending
          .filter((reply) => !hasLeft(reply, thread))
          .map(({ author_name, text }, index) => (
            <ChatBubble
              key={index}
              side="right"
              author={author_name}
              text={text}
              footer={
                <>
                  <Clock size={13} /> {t.sending}
                </>
              }
            />
          ))}
        {answering && pending.length === 0 && <div className={classes.typing}>{t.answering}</div>}
      </div>
    </div>
  );
}

/** A reply can go out between the reading of the conversation and that of its messages. */
function hasLeft(reply: Schemas["PendingReply"], thread: Thread): boolean {
  return thread.messages.some(
    ({ author, text, at }) =>
      author === "staff" && text === reply.text && Date.parse(at) >= Date.parse(reply.at),
  );
}
