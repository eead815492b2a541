import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { textParam } from "@/shell/search";

export const logsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "logs",
  validateSearch: v.object({ agent: textParam, conversation: textParam }),
  component: lazyRouteComponent(() => import("./LogsPage"), "LogsPage"),
});

export const logsRoutes = [logsRoute] as const;
