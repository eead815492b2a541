import { Button, Skeleton, Stack, Text, ThemeIcon, Title, VisuallyHidden } from "@mantine/core";
import { CloudAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { errorText } from "@/api/errors";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  description: ReactNode;
  /** The next step, usually a button. */
  action?: ReactNode;
  color?: string;
  /** The heading's level: 1 when this is the whole page. */
  order?: 1 | 2 | 3;
}

export function EmptyState({
  icon: Icon,
  title,
  description,
  action,
  color,
  order = 2,
}: EmptyStateProps) {
  return (
    <Stack align="center" ta="center" gap={6} py={48} px="md" maw={440} mx="auto">
      <ThemeIcon variant="light" color={color} size={48} radius="xl" mb={6}>
        <Icon size={22} />
      </ThemeIcon>
      <Title order={order} size="h2">
        {title}
      </Title>
      <Text c="dimmed" size="sm" mb="xs">
        {description}
      </Text>
      {action}
    </Stack>
  );
}

export function LoadingState({ rows = 4, height = 52 }: { rows?: number; height?: number }) {
  const t = useMessages(common);
  return (
    <Stack gap="xs" role="status">
      <VisuallyHidden>{t.loading}</VisuallyHidden>
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} height={height} opacity={0.6 - (0.4 * row) / rows} />
      ))}
    </Stack>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry: () => unknown }) {
  const t = useMessages(messages);
  const { retry } = useMessages(common);
  return (
    <div role="alert">
      <EmptyState
        icon={CloudAlert}
        color="red"
        title={t.loadFailed}
        description={errorText(error)}
        action={
          <Button variant="default" onClick={() => void onRetry()}>
            {retry}
          </Button>
        }
      />
    </div>
  );
}

interface QueryStateProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  /** Shown when the data is an empty array. */
  empty?: ReactNode;
  loading?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** Picks the state for a query. Data already seen stays on screen when a refresh fails. */
export function QueryState<Data>({ query, empty, loading, children }: QueryStateProps<Data>) {
  if (query.data === undefined) {
    if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
    return loading ?? <LoadingState />;
  }
  if (empty && Array.isArray(query.data) && query.data.length === 0) return empty;
  return children(query.data);
}
