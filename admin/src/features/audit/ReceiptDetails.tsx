import { Code, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { ApiError, errorText } from "@/api/errors";
import { TextLink } from "@/components/links";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { messages } from "./messages";

export function ReceiptDetails({
  receipt,
  tenant,
}: {
  receipt: Schemas["Receipt"];
  tenant?: string;
}) {
  const t = useMessages(messages);
  // A conversation's id is its contact's id and its channel.
  const conversation = receipt.subject?.match(/^[0-9a-f]{32}\.[a-z0-9-]+$/)?.[0];
  return (
    <Stack gap={4} align="flex-start">
      <Fact label={t.when}>
        <Time at={receipt.at} as="precise" />
      </Fact>
      <Fact label={t.effect}>{t.effects[receipt.effect]}</Fact>
      <Fact label={t.outcome}>{t.outcomes[receipt.outcome]}</Fact>
      {receipt.reason && <Fact label={t.reason}>{reasonText(receipt.reason)}</Fact>}
      {tenant && conversation && (
        <TextLink to="/t/$tenant/inbox" params={{ tenant }} search={{ conversation }} size="sm">
          {t.openConversation}
        </TextLink>
      )}
      <details>
        <Text component="summary" size="sm" c="dimmed" style={{ cursor: "pointer" }}>
          {t.technical}
        </Text>
        <Code block mt="xs" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {JSON.stringify(receipt, null, 2)}
        </Code>
      </details>
    </Stack>
  );
}

/** An operation's reason starts with a problem's code. A tool's is a sentence, and stays as it is. */
function reasonText(reason: string): string {
  return errorText(new ApiError({ status: 0, code: reason.split(" ")[0] ?? "", detail: reason }));
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Text size="sm">
      <Text span inherit c="dimmed">
        {label}:
      </Text>{" "}
      {children}
    </Text>
  );
}
