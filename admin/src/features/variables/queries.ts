import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import type { operations } from "@/api/schema";
import { useTenant } from "@/api/session";
import { useMessages } from "@/i18n";
import { editorMessages } from "./editorMessages";

export type Variables = Schemas["VariablesView"];
/** Null stands for a variable that is being removed. */
export type Values = Record<string, string | null>;
type Change = Omit<
  operations["update_variables"]["requestBody"]["content"]["application/json"],
  "version"
>;

const hour = 3_600_000;

export function useVariables() {
  const { slug, key } = useTenant();
  return useQuery({
    queryKey: key("variables"),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET("/api/tenants/{tenant}/variables", { params: { path: { tenant: slug } }, signal }),
      ),
    // Read again just after the next switch is due.
    refetchInterval: ({ state: { data, dataUpdatedAt } }) => {
      const next = data?.switches.find(({ at }) => Date.parse(at) > dataUpdatedAt);
      return next ? Math.min(Date.parse(next.at) - dataUpdatedAt + 1000, hour) : false;
    },
  });
}

/** `onSaved` runs in the same render that shows the answer. */
export function useChangeVariables({ version }: Variables, success?: string) {
  const { slug, key } = useTenant();
  const queryClient = useQueryClient();
  return useApiMutation({
    async mutationFn({ onSaved, ...change }: Change & { onSaved?: (next: Variables) => void }) {
      const next = await unwrap(
        api.PATCH("/api/tenants/{tenant}/variables", {
          params: { path: { tenant: slug } },
          body: { version, ...change },
        }),
      );
      queryClient.setQueryData(key("variables"), next);
      onSaved?.(next);
    },
    invalidate: [key("variables"), key("agents")],
    errors: useMessages(editorMessages).errors,
    success,
  });
}

export function activeSet({ active_set: name, sets }: Variables) {
  return name === null ? undefined : { name, values: new Map(Object.entries(sets[name] ?? {})) };
}
