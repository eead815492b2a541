import { Box, Card, Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A card with an `h2`. */
export function Section({ title, description, actions, children }: Props) {
  return (
    <Card component="section">
      <Group justify="space-between" align="flex-start" gap="sm" mb="md">
        <Box flex="1 1 16rem">
          <Title order={2}>{title}</Title>
          {description && (
            <Text c="dimmed" size="sm" mt={2} maw="70ch">
              {description}
            </Text>
          )}
        </Box>
        {actions}
      </Group>
      {children}
    </Card>
  );
}
