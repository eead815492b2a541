import { Button, Drawer, Text } from "@mantine/core";
import { useState } from "react";
import { api } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { TestChat } from "@/features/playground/TestChat";
import { useMessages } from "@/i18n";
import { useAgentWrites } from "../queries";
import { PublishDialog } from "../versions/PublishDialog";
import classes from "./DraftBar.module.css";
import { messages } from "./messages";
import type { Editor } from "./useEditor";

type Dialog = "try" | "publish" | "discard";

/** The state of the draft, and what can be done with it. Trying or publishing saves it first. */
export function DraftBar({ editor }: { editor: Editor }) {
  const t = useMessages(messages);
  const { agent, edits, save } = editor;
  const { path, version, invalidate, keep } = useAgentWrites(agent);
  const [dialog, setDialog] = useState<Dialog>();
  const close = () => setDialog(undefined);
  const changed = edits.dirty || agent.has_draft;
  const blocked = edits.conflicts.length > 0 && !save.isPending;

  const discard = useApiMutation({
    async mutationFn() {
      if (agent.has_draft) {
        await keep(
          api.DELETE("/api/tenants/{tenant}/agents/{agent}/draft", {
            params: { path, query: { version } },
          }),
        );
      }
      edits.discard();
      close();
    },
    invalidate,
  });

  function saveThen(next?: Dialog) {
    if (save.isPending) return;
    if (edits.dirty) save.mutate(undefined, { onSuccess: () => setDialog(next) });
    else setDialog(next);
  }

  const [color, state] = editor.hasError
    ? ["red", t.checkFields]
    : edits.dirty
      ? ["yellow", t.unsaved]
      : agent.has_draft
        ? ["blue", t.draftSaved]
        : ["dimmed", t.upToDate];

  return (
    <>
      <div className={classes.bar}>
        <Text role="status" size="sm" fw={500} c={color} flex={changed ? "1 1 15rem" : 1}>
          {state}
        </Text>
        {changed && (
          <Button variant="subtle" color="gray" onClick={() => setDialog("discard")}>
            {t.discard}
          </Button>
        )}
        {edits.dirty && (
          <Button
            variant="default"
            disabled={blocked}
            loading={save.isPending}
            onClick={() => saveThen()}
          >
            {t.saveDraft}
          </Button>
        )}
        <Button variant="light" color="violet" disabled={blocked} onClick={() => saveThen("try")}>
          {t.try}
        </Button>
        <Button disabled={blocked || !changed} onClick={() => saveThen("publish")}>
          {t.publish}
        </Button>
      </div>
      <Drawer opened={dialog === "try"} onClose={close} position="right" title={t.tryTitle}>
        <TestChat agent={agent.slug} draft={agent.has_draft} />
      </Drawer>
      <PublishDialog editor={editor} opened={dialog === "publish"} onClose={close} />
      <ConfirmDialog
        danger
        opened={dialog === "discard"}
        title={t.discardTitle}
        confirmLabel={t.discard}
        loading={discard.isPending}
        onConfirm={() => discard.mutate()}
        onClose={close}
      >
        {t.discardHint}
      </ConfirmDialog>
    </>
  );
}
