import { Button, Center, Group, Image, List, Loader, Paper, Stack, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/client";
import { useTenant } from "@/api/session";
import { EmptyState } from "@/components/states";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { LoopbackWarning, PreviousWebhook, ProviderError } from "./notices";
import { pairingMessages } from "./pairingMessages";
import { channelCalls, useLiveState, type Channel } from "./queries";

const codeLife = 30_000;
/** A provider that is still starting the instance answers without a code. */
const waitForCode = 3000;
/** A forgotten tab must not ask for codes all day. */
const maxRenewals = 8;

interface Props {
  channel: Channel;
  /** The answer to a `connect` that was just made. Without one, the user starts it. */
  first?: Schemas["Pairing"];
  onDone?: () => void;
}

export function QrPairing({ channel, first, onDone }: Props) {
  const t = useMessages(pairingMessages);
  const { shadowNow } = useMessages(messages);
  const { slug, key } = useTenant();
  const queryClient = useQueryClient();
  const [pairing, setPairing] = useState(first);
  const [renewals, setRenewals] = useState(0);
  const [scanned, setScanned] = useState(false);
  const {
    mutate: connect,
    isPending,
    error,
  } = useMutation({
    mutationFn: channelCalls(slug, channel.slug).connect,
    onSuccess: setPairing,
    onSettled: () => queryClient.invalidateQueries({ queryKey: key("channels") }),
  });

  const connected = scanned || pairing?.state === "connected";
  const expired = renewals > maxRenewals;
  const waiting = !!pairing && !connected && !expired && !error;
  const live = useLiveState(channel, waiting && 2000);
  // A state read before the code was made may be from before the number dropped.
  const [codeAt, setCodeAt] = useState(Date.now);
  if (pairing && !scanned && live.data?.state === "connected" && live.dataUpdatedAt > codeAt) {
    setScanned(true);
  }

  useEffect(() => {
    if (!waiting || isPending) return;
    const timer = setTimeout(
      () => {
        setRenewals(renewals + 1);
        if (renewals < maxRenewals) connect();
      },
      pairing.qr_code ? codeLife : waitForCode,
    );
    return () => clearTimeout(timer);
  }, [waiting, isPending, pairing, renewals, connect]);

  useEffect(() => {
    if (!connected) return;
    for (const part of ["channels", "channel-state", "pulse"]) {
      void queryClient.invalidateQueries({ queryKey: ["tenant", slug, part] });
    }
  }, [connected, queryClient, slug]);

  function start() {
    setPairing(undefined);
    setRenewals(0);
    setCodeAt(Date.now());
    connect();
  }

  return (
    <Stack>
      <LoopbackWarning baseUrl={channel.base_url} />
      {connected ? (
        <div role="status">
          <EmptyState
            icon={CircleCheck}
            color="green"
            order={3}
            title={t.connected}
            description={channel.shadow ? shadowNow : t.connectedHint}
            action={onDone && <Button onClick={onDone}>{t.done}</Button>}
          />
        </div>
      ) : waiting ? (
        <Scan code={pairing.qr_code} />
      ) : (
        <>
          <Text size="sm">{expired ? t.expired : t.intro}</Text>
          <ProviderError channel={channel} error={error} />
          <Group justify="flex-end">
            <Button loading={isPending} onClick={start} data-autofocus>
              {expired ? t.renew : t.start}
            </Button>
          </Group>
        </>
      )}
      {connected && <PreviousWebhook channel={channel} onRestored={onDone} />}
    </Stack>
  );
}

function Scan({ code }: { code: string | null }) {
  const t = useMessages(pairingMessages);
  return (
    <Group justify="center" gap="xl">
      {/* Cameras need the white margin in the dark theme too. */}
      <Paper bg="white" p="sm" withBorder>
        <Center w={240} h={240}>
          {code ? <Image src={code} alt={t.qrCode} radius={0} /> : <Loader />}
        </Center>
      </Paper>
      <Stack flex="1 1 14rem">
        <List type="ordered" size="sm" spacing="xs">
          {t.scan.map((step) => (
            <List.Item key={step}>{step}</List.Item>
          ))}
        </List>
        <Text size="sm" hiddenFrom="xs">
          {t.otherScreen}
        </Text>
        <Group gap="xs" wrap="nowrap" role="status">
          <Loader size="xs" flex="none" />
          <Text size="sm" c="dimmed">
            {code ? t.waiting : t.preparing}
          </Text>
        </Group>
      </Stack>
    </Group>
  );
}
