import { Navigate, Outlet, useMatches } from "@tanstack/react-router";
import { Store } from "lucide-react";
import { useEffect } from "react";
import { useMe, useTenant } from "@/api/session";
import { ForbiddenPage } from "@/components/errorPages";
import { EmptyState } from "@/components/states";
import { TenantBanners } from "@/features/channels/TenantBanners";
import { useMessages } from "@/i18n";
import { TimeZoneContext } from "@/i18n/format";
import { messages } from "./messages";
import { pageOf } from "./navigation";
import { Shell } from "./Shell";

const lastTenantKey = "lastro-tenant";

export function TenantLayout() {
  const tenant = useTenant();
  useEffect(() => localStorage.setItem(lastTenantKey, tenant.slug), [tenant.slug]);
  return (
    <TimeZoneContext value={tenant.timezone}>
      <Shell tenant={tenant} banners={<TenantBanners />}>
        <PermittedPage />
      </Shell>
    </TimeZoneContext>
  );
}

export function PersonalLayout() {
  return (
    <Shell>
      <Outlet />
    </Shell>
  );
}

/** Opens the tenant that was last used, or else the first. */
export function EntryPage() {
  const t = useMessages(messages);
  const { user, tenants } = useMe();
  const tenant =
    tenants.find(({ slug }) => slug === localStorage.getItem(lastTenantKey)) ?? tenants[0];
  if (tenant) return <Navigate to="/t/$tenant" params={{ tenant: tenant.slug }} replace />;
  if (user.operator) return <Navigate to="/operator" replace />;
  return <EmptyState order={1} icon={Store} title={t.noBusiness} description={t.noBusinessHint} />;
}

function PermittedPage() {
  const { slug, can } = useTenant();
  const item = pageOf(useMatches({ select: (matches) => matches.at(-1)?.fullPath ?? "" }));
  if (!item || can(item.permission)) return <Outlet />;
  if (item.page === "home")
    return <Navigate to="/t/$tenant/inbox" params={{ tenant: slug }} replace />;
  return <ForbiddenPage />;
}
