import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { searchParam, textParam } from "@/shell/search";

export const playgroundRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "playground",
  validateSearch: v.object({ agent: textParam, draft: searchParam(v.boolean()) }),
  component: lazyRouteComponent(() => import("./PlaygroundPage"), "PlaygroundPage"),
});

export const playgroundRoutes = [playgroundRoute] as const;
