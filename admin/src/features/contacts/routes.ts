import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { tenantRoute } from "@/shell/routes";
import { textParam } from "@/shell/search";

export const contactsRoute = createRoute({
  getParentRoute: () => tenantRoute,
  path: "contacts",
  validateSearch: v.object({ q: textParam }),
  component: lazyRouteComponent(() => import("./ContactsPage"), "ContactsPage"),
});

export const contactsRoutes = [contactsRoute] as const;
