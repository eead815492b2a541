import { Box, Card, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  description?: ReactNode;
  badge?: ReactNode;
  order?: 2 | 3;
  children: ReactNode;
}

/** A compact card for a page with many, named so that a screen reader can jump between them. */
export function Panel({ title, description, badge, order = 2, children }: Props) {
  return (
    <Card component="section" aria-label={title} padding="md" style={{ overflow: "visible" }}>
      <Stack gap="md">
        <Box>
          <Group gap="xs">
            <Title order={order} size="h3" style={{ overflowWrap: "anywhere" }}>
              {title}
            </Title>
            {badge}
          </Group>
          {description && (
            <Text size="sm" c="dimmed" mt={2}>
              {description}
            </Text>
          )}
        </Box>
        {children}
      </Stack>
    </Card>
  );
}
