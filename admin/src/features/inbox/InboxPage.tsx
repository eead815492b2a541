import { Loader, VisuallyHidden } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { MessagesSquare } from "lucide-react";
import { lazy, Suspense } from "react";
import { EmptyState } from "@/components/states";
import { useMessages } from "@/i18n";
import classes from "./Inbox.module.css";
import { ListPane } from "./list/ListPane";
import { messages } from "./messages";
import { usePulse } from "./pulse";
import { useInboxSearch } from "./search";
import { TraceDrawer } from "./TraceDrawer";

// Staff start on this page, and the list should not wait for the thread's code.
const ThreadPane = lazy(async () => ({
  default: (await import("./thread/ThreadPane")).ThreadPane,
}));

export function InboxPage() {
  const t = useMessages(messages);
  const [{ conversation, trace }, change] = useInboxSearch();
  useDocumentTitle(`${t.title} · Lastro`);
  const pulse = usePulse();
  return (
    <>
      {(pulse.isError || pulse.isPaused) && (
        <div role="status" className={classes.stale}>
          {t.notUpdating}
        </div>
      )}
      <div className={classes.inbox} data-open={conversation ? true : undefined}>
        <VisuallyHidden component="h1">{t.title}</VisuallyHidden>
        <div className={classes.list}>
          <ListPane />
        </div>
        <div className={classes.open}>
          {conversation ? (
            <Suspense fallback={<Loader size="sm" />}>
              <ThreadPane key={conversation} id={conversation} />
            </Suspense>
          ) : (
            <EmptyState icon={MessagesSquare} {...t.pick} />
          )}
        </div>
      </div>
      <TraceDrawer trace={trace ?? null} onClose={() => change({ trace: undefined })} />
    </>
  );
}
