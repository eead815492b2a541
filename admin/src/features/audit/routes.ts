import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const auditRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "audit",
  component: lazyRouteComponent(() => import("./AuditPage"), "AuditPage"),
});

export const auditRoutes = [auditRoute] as const;
