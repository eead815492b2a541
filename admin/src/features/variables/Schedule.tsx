import {
  ActionIcon,
  Box,
  Button,
  Group,
  NativeSelect,
  Stack,
  Text,
  TextInput,
  ThemeIcon,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { CalendarClock, Layers, X } from "lucide-react";
import { useTenant } from "@/api/session";
import { useLanguage, useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { messages } from "./messages";
import { useChangeVariables, type Variables } from "./queries";
import { Panel } from "./Panel";
import { momentIn } from "./zonedTime";

export function InForce({ variables }: { variables: Variables }) {
  const t = useMessages(messages);
  const { can } = useTenant();
  const change = useChangeVariables(variables, t.switched);
  const { active_set: set, switches } = variables;
  return (
    <Panel title={t.inForce}>
      <Group gap="xs" wrap="nowrap">
        <ThemeIcon variant="light" color={set ? "green" : "gray"} size="lg">
          <Layers size={18} />
        </ThemeIcon>
        <Text fw={600}>{set ?? t.normal}</Text>
      </Group>
      {set && can("settings_write") && (
        <Button
          variant="default"
          loading={change.isPending}
          onClick={() => change.mutate({ switches: [...switches, { set: null }] })}
        >
          {t.backToNormal}
        </Button>
      )}
    </Panel>
  );
}

export function Schedule({ variables, now }: { variables: Variables; now: number }) {
  const t = useMessages(messages);
  const format = useFormat();
  const canWrite = useTenant().can("settings_write");
  const cancel = useChangeVariables(variables);
  const upcoming = variables.switches.filter(({ at }) => Date.parse(at) > now);
  const hasSets = Object.keys(variables.sets).length > 0;

  return (
    <Panel
      title={t.schedule}
      description={
        upcoming.length === 0 && (hasSets || !canWrite ? t.nothingScheduled : t.needsSet)
      }
    >
      {upcoming.map((entry) => (
        <Group key={entry.at} gap="xs" wrap="nowrap">
          <ThemeIcon variant="light" color="blue" size="lg">
            <CalendarClock size={18} />
          </ThemeIcon>
          <Box flex={1} miw={0}>
            <Text size="sm" fw={600}>
              {entry.set ?? t.normal}
            </Text>
            <Text size="xs" c="dimmed">
              {format.dateTime(entry.at)}
            </Text>
          </Box>
          {canWrite && (
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label={t.cancelSwitch(format.dateTime(entry.at))}
              disabled={cancel.isPending}
              onClick={() =>
                cancel.mutate({ switches: variables.switches.filter((other) => other !== entry) })
              }
            >
              <X size={16} />
            </ActionIcon>
          )}
        </Group>
      ))}
      {canWrite && hasSets && (
        <NewSwitch key={Object.keys(variables.sets).join()} variables={variables} />
      )}
    </Panel>
  );
}

function NewSwitch({ variables }: { variables: Variables }) {
  const t = useMessages(messages);
  const { timezone: timeZone } = useTenant();
  const change = useChangeVariables(variables, t.scheduled);
  const sets = Object.keys(variables.sets);
  const zone = new Intl.DateTimeFormat(useLanguage(), { timeZone, timeZoneName: "longGeneric" })
    .formatToParts()
    .find(({ type }) => type === "timeZoneName");
  const form = useForm({
    initialValues: { set: sets[0] ?? "", local: "" },
    validate: {
      local(local) {
        const moment = momentIn(timeZone, local);
        if (!(moment > Date.now())) return t.future;
        return variables.switches.some(({ at }) => Date.parse(at) === moment) ? t.sameTime : null;
      },
    },
  });

  const submit = form.onSubmit(({ set, local }) => {
    const at = new Date(momentIn(timeZone, local)).toISOString();
    change.mutate({
      switches: [...variables.switches, { at, set: set || null }],
      onSaved: form.reset,
    });
  });

  return (
    <form onSubmit={submit}>
      <Stack gap="xs">
        <NativeSelect
          label={t.switchTo}
          data={[...sets, { value: "", label: t.normal }]}
          {...form.getInputProps("set")}
        />
        <TextInput
          type="datetime-local"
          label={t.when}
          description={t.zone(zone?.value ?? timeZone)}
          {...form.getInputProps("local")}
        />
        <Button type="submit" variant="default" mt={4} loading={change.isPending}>
          {t.addSwitch}
        </Button>
      </Stack>
    </form>
  );
}
