import { Button, Checkbox } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { channelCalls, useChannelKeys, type Channel } from "./queries";

export function RemoveChannel({ channel }: { channel: Channel }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const calls = channelCalls(useTenant().slug, channel.slug);
  const [opened, { open, close }] = useDisclosure();
  const [restore, setRestore] = useState(true);
  const remove = useApiMutation({
    async mutationFn() {
      const { version } = restore && channel.has_previous_webhook ? await calls.restore() : channel;
      await calls.remove(version);
    },
    invalidate: useChannelKeys(),
    errors: t.errors,
    success: t.removed,
  });

  return (
    <>
      <Button variant="subtle" color="red" size="xs" ml="auto" onClick={open}>
        {words.remove}
      </Button>
      <ConfirmDialog
        danger
        opened={opened}
        title={t.removeTitle(channel.name)}
        confirmLabel={words.remove}
        loading={remove.isPending}
        onConfirm={() => remove.mutate()}
        onClose={close}
      >
        {t.removeHint}
        {channel.has_previous_webhook && (
          <Checkbox
            mt="md"
            label={t.restoreFirst}
            description={t.restoreFirstHint}
            checked={restore}
            onChange={(event) => setRestore(event.currentTarget.checked)}
          />
        )}
      </ConfirmDialog>
    </>
  );
}
