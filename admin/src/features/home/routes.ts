import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const homeRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "/",
  component: lazyRouteComponent(() => import("./HomePage"), "HomePage"),
});

export const homeRoutes = [homeRoute] as const;
