import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const startRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "start",
  component: lazyRouteComponent(() => import("./StartPage"), "StartPage"),
});

export const startRoutes = [startRoute] as const;
