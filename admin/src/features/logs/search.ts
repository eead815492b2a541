import type { Schemas } from "@/api/client";
import { messages } from "./messages";
import { logsRoute } from "./routes";

type Search = typeof logsRoute.types.fullSearchSchema;

const eventNames = Object.keys(messages.en.events) as Schemas["EventName"][];

/** The page's part of the URL, and a way to change some of it. */
export function useLogsSearch() {
  const navigate = logsRoute.useNavigate();
  const search = logsRoute.useSearch();
  const change = (changes: Search) =>
    void navigate({ search: (old) => ({ ...old, ...changes }), resetScroll: false });
  return [{ ...search, name: eventNames.find((name) => name === search.name) }, change] as const;
}
