import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const teamRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "team",
  component: lazyRouteComponent(() => import("./TeamPage"), "TeamPage"),
});

export const teamRoutes = [teamRoute] as const;
