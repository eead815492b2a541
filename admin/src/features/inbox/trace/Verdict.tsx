import { Alert, Text } from "@mantine/core";
import { CircleDashed, ShieldAlert, ShieldCheck } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Time } from "@/components/Time";
import { useMessages } from "@/i18n";
import { messages } from "./messages";

const looks = {
  verified: { color: "green", icon: <ShieldCheck /> },
  repaired: { color: "blue", icon: <ShieldCheck /> },
  fallback: { color: "yellow", icon: <ShieldAlert /> },
  none: { color: "gray", icon: <CircleDashed /> },
};

export function Verdict({ trace }: { trace: Schemas["TraceView"] }) {
  const t = useMessages(messages);
  const verdict = trace.verdict ?? "none";
  return (
    <Alert role="note" {...looks[verdict]} title={t.verdicts[verdict].title}>
      <Text size="sm">{t.verdicts[verdict].description}</Text>
      <Text size="sm" fw={600} mt={6}>
        {trace.ending ? t.endings[trace.ending] : t.underWay} ·{" "}
        <Time at={trace.started_at} as="dateTime" />
      </Text>
    </Alert>
  );
}
