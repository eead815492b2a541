import { Button, Stack, Text } from "@mantine/core";
import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { errorText } from "@/api/errors";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";

/** The button that ends a `useCursorList`, for as long as it has more pages. */
export function LoadMore({ list, label }: { list: UseInfiniteQueryResult; label?: string }) {
  const t = useMessages(common);
  if (!list.hasNextPage) return null;
  return (
    <Stack align="center" gap="xs" py="md">
      {list.isFetchNextPageError && (
        <Text role="alert" c="red" size="sm">
          {errorText(list.error)}
        </Text>
      )}
      <Button
        variant="default"
        loading={list.isFetchingNextPage}
        onClick={() => void list.fetchNextPage()}
      >
        {label ?? t.loadMore}
      </Button>
    </Stack>
  );
}
