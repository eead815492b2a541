import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { traceParam } from "@/features/inbox/routes";
import { tenantRoute } from "@/shell/routes";
import { searchParam, textParam } from "@/shell/search";

export const logsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "logs",
  validateSearch: v.object({
    level: searchParam(v.picklist(["warning", "error"])),
    name: textParam,
    agent: textParam,
    conversation: textParam,
    trace: traceParam,
  }),
  component: lazyRouteComponent(() => import("./LogsPage"), "LogsPage"),
});

export const logsRoutes = [logsRoute] as const;
