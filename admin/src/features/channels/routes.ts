import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const channelsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "channels",
  component: lazyRouteComponent(() => import("./ChannelsPage"), "ChannelsPage"),
});

export const channelsRoutes = [channelsRoute] as const;
