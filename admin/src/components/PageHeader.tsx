import { Box, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props {
  title: string;
  description?: ReactNode;
  /** Shown beside the title, such as a status badge. */
  badge?: ReactNode;
  actions?: ReactNode;
}

/** The page's one `h1`. It also names the browser's tab. */
export function PageHeader({ title, description, badge, actions }: Props) {
  useDocumentTitle(`${title} · Lastro`);
  return (
    <Group justify="space-between" align="flex-start" gap="sm" mb="lg">
      <Box miw={0} flex="1 1 16rem">
        <Group gap="xs">
          <Title order={1} style={{ overflowWrap: "anywhere" }}>
            {title}
          </Title>
          {badge}
        </Group>
        {description && (
          <Text c="dimmed" size="sm" mt={4} maw="70ch">
            {description}
          </Text>
        )}
      </Box>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}
