import {
  Group,
  Radio,
  SimpleGrid,
  Text,
  type RadioGroupProps,
  type SimpleGridProps,
} from "@mantine/core";

interface Props extends Omit<RadioGroupProps, "children"> {
  options: { value: string; label: string; description?: string }[];
  cols?: SimpleGridProps["cols"];
}

/** A choice among a few options that each need a line of explanation. */
export function RadioCards({ options, cols, ...group }: Props) {
  return (
    <Radio.Group {...group}>
      <SimpleGrid cols={cols} spacing="xs" mt={6}>
        {options.map(({ value, label, description }) => (
          <Radio.Card key={value} value={value} p="sm" display="flex">
            <Group wrap="nowrap" align="flex-start" gap="xs">
              <Radio.Indicator size="xs" mt={2} />
              <div>
                <Text size="sm" fw={600}>
                  {label}
                </Text>
                <Text size="xs" c="dimmed">
                  {description}
                </Text>
              </div>
            </Group>
          </Radio.Card>
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
