import { Button, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { api, unwrap } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { messages } from "../messages";
import { maxAnswered, type Conversation } from "../queries";
import classes from "./List.module.css";

/** The server's pace, for the estimate that comes before its answer. */
const secondsApart = 8;

export function AnswerMissed({ conversations }: { conversations: Conversation[] }) {
  const t = useMessages(messages).missed;
  const format = useFormat();
  const { slug, key, can } = useTenant();
  const [confirming, { open, close }] = useDisclosure();
  const longestWaiting = conversations.toReversed().slice(0, maxAnswered);
  const count = longestWaiting.length;
  // The last one starts after `seconds`, and needs a moment of its own.
  const takes = (seconds: number) => format.duration((seconds + secondsApart) * 1000);

  const answer = useApiMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/tenants/{tenant}/missed/answer", {
          params: { path: { tenant: slug } },
          body: { conversations: longestWaiting.map(({ id }) => id) },
        }),
      ),
    invalidate: [key("conversations")],
    onSuccess(scheduled) {
      close();
      const message = t.scheduled(scheduled.count, takes(scheduled.seconds));
      notifications.show({ message, role: "status", autoClose: 8000 });
    },
  });

  return (
    <Stack gap="xs" className={classes.missed}>
      <Text size="sm">{t.explanation}</Text>
      {can("inbox_write") && (
        <Button size="xs" onClick={open}>
          {t.answer(count)}
        </Button>
      )}
      <ConfirmDialog
        opened={confirming}
        title={t.answer(count)}
        confirmLabel={t.confirm}
        loading={answer.isPending}
        onConfirm={answer.mutate}
        onClose={close}
      >
        {t.pace(secondsApart, takes(secondsApart * (count - 1)))}
      </ConfirmDialog>
    </Stack>
  );
}
