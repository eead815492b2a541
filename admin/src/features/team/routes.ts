import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { searchParam } from "@/shell/search";

export const teamRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "team",
  validateSearch: v.object({ tab: searchParam(v.picklist(["people", "keys"])) }),
  component: lazyRouteComponent(() => import("./TeamPage"), "TeamPage"),
});

export const teamRoutes = [teamRoute] as const;
