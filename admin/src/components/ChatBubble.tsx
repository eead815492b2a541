import type { ReactNode } from "react";
import type { Instant } from "@/i18n/format";
import classes from "./ChatBubble.module.css";
import { Time } from "./Time";
import { WhatsAppText } from "./WhatsAppText";

interface Props {
  side: "left" | "right";
  /** `note` is private to the team; `draft` was never sent. */
  tone?: "note" | "draft" | "failed";
  author?: ReactNode;
  text: string;
  at?: Instant;
  /** Shown beside the time: delivery state, a retry, a link to the trace. */
  footer?: ReactNode;
  /** Shown above the text, such as an attachment. */
  children?: ReactNode;
}

export function ChatBubble({ side, tone, author, text, at, footer, children }: Props) {
  return (
    <div className={classes.bubble} data-side={side} data-tone={tone}>
      {author && <div className={classes.author}>{author}</div>}
      {children}
      <div className={classes.text} dir="auto">
        <WhatsAppText text={text} />
      </div>
      <div className={classes.footer}>
        {at !== undefined && <Time at={at} as="time" />}
        {footer}
      </div>
    </div>
  );
}
