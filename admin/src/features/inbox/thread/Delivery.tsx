import { Button, Text } from "@mantine/core";
import { Check, CheckCheck, CircleAlert, EyeOff, RotateCw } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useTenant } from "@/api/session";
import { useMessages } from "@/i18n";
import { useRetry } from "./actions";
import { messages } from "./messages";
import classes from "./Thread.module.css";

type Delivery = Schemas["Delivery"];

const icons = {
  sent: Check,
  delivered: CheckCheck,
  read: CheckCheck,
  failed: CircleAlert,
  shadow: EyeOff,
};

export function DeliveryMark({ delivery: { state, attempts } }: { delivery: Delivery }) {
  const t = useMessages(messages);
  const Icon = icons[state];
  return (
    <span className={classes.delivery} data-state={state}>
      <Icon size={14} />
      {t.delivery[state]}
      {attempts > 1 && state !== "failed" && ` · ${t.maybeTwice}`}
    </span>
  );
}

export function Failure(props: { id: string; message: string; delivery: Delivery }) {
  const t = useMessages(messages);
  const { can } = useTenant();
  const retry = useRetry(props.id, props.message);
  const { failure, can_retry } = props.delivery;
  return (
    <div className={classes.failure}>
      {failure && (
        <details>
          <summary>{t.failureCause}</summary>
          {failure}
        </details>
      )}
      {!can_retry && <Text inherit>{t.retried}</Text>}
      {can_retry && can("inbox_write") && (
        <Button
          size="compact-xs"
          variant="default"
          flex="none"
          leftSection={<RotateCw size={12} />}
          onClick={() => retry.mutate()}
        >
          {t.retry}
        </Button>
      )}
    </div>
  );
}
