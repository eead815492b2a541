import { QueryClient, useInfiniteQuery, type QueryKey } from "@tanstack/react-query";
import { ApiError } from "./errors";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      retry: (failures, error) =>
        failures < 2 && error instanceof ApiError && (error.status === 0 || error.status >= 500),
    },
    // Offline, a write fails at once rather than going out by surprise later.
    mutations: { networkMode: "always" },
  },
});

export interface Page<Item> {
  items: Item[];
  next_cursor?: string | null;
}

interface CursorListOptions<Item> {
  queryKey: QueryKey;
  fetchPage: (cursor: string | undefined, signal: AbortSignal) => Promise<Page<Item>>;
  enabled?: boolean;
  staleTime?: number;
  /** Polling pauses while the tab is hidden. */
  refetchInterval?: number | false;
}

/** A list read page by page. `data` holds the items loaded so far. */
export function useCursorList<Item>({ queryKey, fetchPage, ...options }: CursorListOptions<Item>) {
  return useInfiniteQuery({
    ...options,
    queryKey,
    queryFn: ({ pageParam, signal }) => fetchPage(pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: (data) => data.pages.flatMap((page) => page.items),
  });
}
