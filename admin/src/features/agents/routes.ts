import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { tenantRoute } from "@/shell/routes";

export const agentsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "agents",
  component: lazyRouteComponent(() => import("./AgentsPage"), "AgentsPage"),
});

export const agentRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "agents/$agent",
  component: lazyRouteComponent(() => import("./AgentPage"), "AgentPage"),
});

export const agentsRoutes = [agentsRoute, agentRoute] as const;
