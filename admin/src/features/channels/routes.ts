import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { textParam } from "@/shell/search";

export const channelsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "channels",
  validateSearch: v.object({ connect: textParam, edit: textParam }),
  component: lazyRouteComponent(() => import("./ChannelsPage"), "ChannelsPage"),
});

export const channelsRoutes = [channelsRoute] as const;
