import { Radio, SimpleGrid, type RadioGroupProps, type SimpleGridProps } from "@mantine/core";
import { ChoiceCard } from "@/features/agents/ChoiceCard";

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
          <ChoiceCard key={value} value={value} label={label} hint={description} />
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
