import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { searchParam } from "@/shell/search";

export const periods = [7, 14, 30, 90] as const;

export const homeRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "/",
  validateSearch: v.object({ days: searchParam(v.picklist(periods)) }),
  component: lazyRouteComponent(() => import("./HomePage"), "HomePage"),
});

export const homeRoutes = [homeRoute] as const;
