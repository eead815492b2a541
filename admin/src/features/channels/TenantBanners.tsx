/** Alerts shown above every page of a tenant, to every role. */
export function TenantBanners() {
  return null;
}
