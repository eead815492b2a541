import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { api, unwrap } from "./client";
import { useApiMutation } from "./mutation";

const fetchMe = () => unwrap(api.GET("/api/me"));
const fetchTenant = (tenant: string) =>
  unwrap(api.GET("/api/tenants/{tenant}", { params: { path: { tenant } } }));

export type Me = Awaited<ReturnType<typeof fetchMe>>;
export type Tenant = Awaited<ReturnType<typeof fetchTenant>>;
export type Role = Tenant["role"];
export type Permission = Tenant["permissions"][number];

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: fetchMe, staleTime: 60_000 });

export function tenantQuery(slug: string) {
  return queryOptions({
    queryKey: ["tenant", slug, "profile"],
    queryFn: () => fetchTenant(slug),
    staleTime: 60_000,
  });
}

export function useMe(): Me {
  return useSuspenseQuery(meQuery).data;
}

/** The tenant in the address, for anything under `/t/$tenant`. */
export function useTenant() {
  const slug = useParams({ from: "/signed-in/t/$tenant", select: (params) => params.tenant });
  const tenant = useSuspenseQuery(tenantQuery(slug)).data;
  return {
    ...tenant,
    can: (permission: Permission) => tenant.permissions.includes(permission),
    /** A query key that no other tenant shares. */
    key: (...parts: unknown[]) => ["tenant", slug, ...parts],
  };
}

export function useSignOut() {
  return useApiMutation({
    mutationFn: () => api.DELETE("/api/session"),
    onSuccess: () => location.assign("/sign-in"),
  });
}
