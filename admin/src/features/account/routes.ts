import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { personalRoute } from "@/shell/routes";

export const accountRoute = createRoute({
  getParentRoute: () => personalRoute,
  path: "account",
  component: lazyRouteComponent(() => import("./AccountPage"), "AccountPage"),
});

export const accountRoutes = [accountRoute] as const;
