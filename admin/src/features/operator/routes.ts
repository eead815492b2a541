import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { personalRoute } from "@/shell/routes";
import { searchParam } from "@/shell/search";

export const operatorRoute = createRoute({
  getParentRoute: () => personalRoute,
  path: "operator",
  validateSearch: v.object({ tab: searchParam(v.picklist(["tenants", "templates"])) }),
  component: lazyRouteComponent(() => import("./OperatorPage"), "OperatorPage"),
});

export const operatorRoutes = [operatorRoute] as const;
