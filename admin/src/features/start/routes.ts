import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { searchParam } from "@/shell/search";

export const steps = ["model", "agent", "try", "connect"] as const;
export type Step = (typeof steps)[number];

export const startRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "start",
  validateSearch: v.object({ step: searchParam(v.picklist([...steps, "none"])) }),
  component: lazyRouteComponent(() => import("./StartPage"), "StartPage"),
});

export const startRoutes = [startRoute] as const;
