import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { textParam } from "@/shell/search";

export const inboxRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "inbox",
  validateSearch: v.object({ conversation: textParam }),
  component: lazyRouteComponent(() => import("./InboxPage"), "InboxPage"),
});

export const inboxRoutes = [inboxRoute] as const;
