import { Group, Text } from "@mantine/core";

export function Logo() {
  return (
    <Group gap={8} wrap="nowrap">
      <img src="/logo.svg" alt="" width={28} height={28} />
      <Text span fz={20} fw={700} lts="-0.02em">
        Lastro
      </Text>
    </Group>
  );
}
