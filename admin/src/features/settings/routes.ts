import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { searchParam } from "@/shell/search";

export const settingsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "settings",
  validateSearch: v.object({ tab: searchParam(v.picklist(["business", "models"])) }),
  component: lazyRouteComponent(() => import("./SettingsPage"), "SettingsPage"),
});

export const settingsRoutes = [settingsRoute] as const;
