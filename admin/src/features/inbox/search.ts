import { inboxRoute } from "./routes";

type Search = typeof inboxRoute.types.fullSearchSchema;

/** The inbox's part of the URL, and a way to change some of it. */
export function useInboxSearch() {
  const navigate = inboxRoute.useNavigate();
  const change = (changes: Search) => void navigate({ search: (old) => ({ ...old, ...changes }) });
  return [inboxRoute.useSearch(), change] as const;
}
