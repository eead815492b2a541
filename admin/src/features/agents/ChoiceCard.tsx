import { Group, Radio, Text } from "@mantine/core";

interface Props {
  value: string;
  label: string;
  hint?: string;
}

/** One option of a `Radio.Group`, with room to explain it. */
export function ChoiceCard({ value, label, hint }: Props) {
  return (
    <Radio.Card value={value} p="sm" display="flex">
      <Group wrap="nowrap" align="flex-start" gap="xs">
        <Radio.Indicator size="xs" mt={2} />
        <div>
          <Text size="sm" fw={600}>
            {label}
          </Text>
          <Text size="xs" c="dimmed">
            {hint}
          </Text>
        </div>
      </Group>
    </Radio.Card>
  );
}
