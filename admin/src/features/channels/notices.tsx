import { Alert, Button, Code } from "@mantine/core";
import { TriangleAlert, Undo2 } from "lucide-react";
import { errorText } from "@/api/errors";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { TextLink } from "@/components/links";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { pairingMessages } from "./pairingMessages";
import { channelCalls, useChannelKeys, type Channel } from "./queries";

/** Shown when our address is one that the provider at `baseUrl` cannot reach. */
export function LoopbackWarning({ baseUrl }: { baseUrl: string | null }) {
  const t = useMessages(messages);
  const { public_url: publicUrl } = useTenant();
  if (!isLoopback(publicUrl) || isLoopback(baseUrl)) return null;
  return (
    <Alert color="yellow" role="note" title={t.loopbackTitle} icon={<TriangleAlert size={18} />}>
      {t.loopback(new URL(publicUrl).host)} <Code>--public-url {t.loopbackExample}</Code>
    </Alert>
  );
}

function isLoopback(url: string | null): boolean {
  return (
    !!url &&
    URL.canParse(url) &&
    /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(url).hostname)
  );
}

export function PreviousWebhook(props: { channel: Channel; onRestored?: () => void }) {
  const t = useMessages(messages);
  const { slug, can } = useTenant();
  const restore = useApiMutation({
    mutationFn: channelCalls(slug, props.channel.slug).restore,
    invalidate: useChannelKeys(),
    errors: t.errors,
    success: t.restored,
    onSuccess: props.onRestored,
  });
  if (!props.channel.has_previous_webhook) return null;
  return (
    <Alert color="blue" role="note" p="sm">
      <div>{t.previousKept}</div>
      {can("settings_write") && (
        <Button
          variant="default"
          size="xs"
          mt="xs"
          leftSection={<Undo2 size={14} />}
          loading={restore.isPending}
          onClick={() => restore.mutate()}
        >
          {t.restore}
        </Button>
      )}
    </Alert>
  );
}

/** A refusal by the provider, with the way to the channel's details. */
export function ProviderError({ channel, error }: { channel: Channel; error: unknown }) {
  const t = useMessages(messages);
  const { fix } = useMessages(pairingMessages);
  const { slug: tenant, can } = useTenant();
  if (!error) return null;
  return (
    <Alert color="red" p="sm">
      {errorText(error, t.errors)}{" "}
      {can("settings_write") && (
        <TextLink
          to="/t/$tenant/channels"
          params={{ tenant }}
          search={{ edit: channel.slug }}
          inherit
        >
          {fix}
        </TextLink>
      )}
    </Alert>
  );
}
