import { Alert, Box, Button, Flex, Group, Stack, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useTenant } from "@/api/session";
import { ButtonLink } from "@/components/links";
import { ConnectChannel, FinishConnecting } from "@/features/channels/ConnectChannel";
import { TestChat } from "@/features/playground/TestChat";
import { ModelForm } from "@/features/settings/ModelForm";
import { useMessages } from "@/i18n";
import { BriefAgent, NewAgent } from "./AgentStep";
import { messages } from "./messages";
import type { Progress } from "./progress";
import type { Step } from "./routes";

interface Props {
  step: Step;
  progress: Progress;
  onDone: () => void;
}

export function StepContent({ step, progress, onDone }: Props) {
  const t = useMessages(messages);
  const { slug: tenant } = useTenant();
  // As things stood when the step opened, so that its own writes do not swap a form that is in use.
  const [{ done, channel }] = useState(progress);
  const { models, agent } = progress;

  if (step === "model") {
    if (!done.model) return <ModelForm slot="default" models={models} onSaved={onDone} />;
    return (
      <Summary text={t.modelReady(models.tiers.default?.model ?? "")} next={t.next} onNext={onDone}>
        <ButtonLink
          variant="default"
          to="/t/$tenant/settings"
          params={{ tenant }}
          search={{ tab: "models" }}
        >
          {t.changeModel}
        </ButtonLink>
      </Summary>
    );
  }
  if (!agent) {
    if (step === "agent") return <NewAgent onDone={onDone} />;
    return (
      <Stack align="flex-start">
        <Text size="sm">{t.needsAgent}</Text>
        <ButtonLink to="/t/$tenant/start" params={{ tenant }} search={{ step: "agent" }}>
          {t.createAgent}
        </ButtonLink>
      </Stack>
    );
  }

  const editAgent = (
    <ButtonLink
      variant="default"
      to="/t/$tenant/agents/$agent"
      params={{ tenant, agent: agent.slug }}
    >
      {t.editAgent}
    </ButtonLink>
  );
  switch (step) {
    case "agent":
      if (!progress.done.agent) return <BriefAgent agent={agent} onDone={onDone} />;
      return (
        <Summary text={t.agentReady(agent.name)} next={t.next} onNext={onDone}>
          {editAgent}
        </Summary>
      );
    case "try":
      return (
        <Flex gap="lg" direction={{ base: "column", sm: "row" }}>
          <Box ref={reveal} w={{ base: "100%", sm: 380 }} flex="none">
            <TestChat agent={agent.slug} />
          </Box>
          <Stack>
            {!done.model && <Alert color="yellow">{t.noModel}</Alert>}
            <Summary
              text={t.tryHint}
              next={t.liked}
              onNext={() => {
                progress.markTried();
                onDone();
              }}
            >
              {editAgent}
            </Summary>
          </Stack>
        </Flex>
      );
    case "connect":
      if (!channel) return <ConnectChannel agent={agent.slug} onDone={onDone} />;
      return (
        <Stack>
          {done.connect ? (
            <Text size="sm">{t.connected(channel.name)}</Text>
          ) : (
            <FinishConnecting channel={channel} onDone={onDone} />
          )}
          <Group>
            <ButtonLink variant="default" to="/t/$tenant/channels" params={{ tenant }}>
              {t.seeChannels}
            </ButtonLink>
          </Group>
        </Stack>
      );
  }
}

/** The chat is tall, and its composer is at its foot. */
function reveal(chat: HTMLElement | null) {
  requestAnimationFrame(() => chat?.scrollIntoView({ block: "center" }));
}

function Summary(props: { text: string; next: string; onNext: () => void; children: ReactNode }) {
  return (
    <Stack>
      <Text size="sm">{props.text}</Text>
      <Group gap="xs">
        <Button onClick={props.onNext}>{props.next}</Button>
        {props.children}
      </Group>
    </Stack>
  );
}
