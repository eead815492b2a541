import { useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { useTenant } from "@/api/session";

export type Slot = keyof Schemas["Tiers"];

export function useModels() {
  const { slug: tenant, key } = useTenant();
  return useQuery({
    queryKey: key("models"),
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/tenants/{tenant}/models", { params: { path: { tenant } }, signal })),
  });
}
