import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { searchParam, textParam } from "@/shell/search";

export const views = ["all", "needs_person", "missed", "mine"] as const;

/** The trace that is open. */
export const traceParam = searchParam(v.object({ conversation: v.string(), turn: v.number() }));

export const inboxRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "inbox",
  staticData: { fill: true },
  validateSearch: v.object({
    view: searchParam(v.picklist(views)),
    channel: textParam,
    unread: searchParam(v.literal(true)),
    conversation: textParam,
    trace: traceParam,
  }),
  component: lazyRouteComponent(() => import("./InboxPage"), "InboxPage"),
});

export const inboxRoutes = [inboxRoute] as const;
