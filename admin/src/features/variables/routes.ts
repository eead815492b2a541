import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const variablesRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "variables",
  component: lazyRouteComponent(() => import("./VariablesPage"), "VariablesPage"),
});

export const variablesRoutes = [variablesRoute] as const;
