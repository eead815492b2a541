import { api, unwrap } from "@/api/client";
import { useCursorList } from "@/api/queries";

/** The tenant that a local host adds to an empty installation. */
export const demoTenant = "demo";
export const tenantsKey = ["operator", "tenants"];
export const templatesKey = ["operator", "templates"];

export function useTenants() {
  return useCursorList({
    queryKey: tenantsKey,
    fetchPage: (cursor, signal) =>
      unwrap(api.GET("/api/tenants", { params: { query: { cursor } }, signal })),
  });
}

export function useTemplates() {
  return useCursorList({
    queryKey: templatesKey,
    fetchPage: (cursor, signal) =>
      unwrap(api.GET("/api/templates", { params: { query: { cursor } }, signal })),
  });
}
