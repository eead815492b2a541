import { createRootRoute, createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { queryClient } from "@/api/queries";
import { meQuery, tenantQuery } from "@/api/session";

declare module "@tanstack/react-router" {
  interface StaticDataRouteOption {
    /** The page gets the window's remaining height, without padding, and scrolls its own panes. */
    fill?: boolean;
  }
}

export const rootRoute = createRootRoute();

/** Parent of the pages that need no session. */
export const publicRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "public",
  component: lazyRouteComponent(() => import("./PublicLayout"), "PublicLayout"),
});

export const signedInRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "signed-in",
  loader: () => queryClient.ensureQueryData(meQuery),
});

/** Parent of the signed-in pages that belong to no tenant. */
export const personalRoute = createRoute({
  getParentRoute: () => signedInRoute,
  id: "personal",
  component: lazyRouteComponent(() => import("./layouts"), "PersonalLayout"),
});

export const entryRoute = createRoute({
  getParentRoute: () => personalRoute,
  path: "/",
  component: lazyRouteComponent(() => import("@/features/account/EntryPage"), "EntryPage"),
});

export const tenantRoute = createRoute({
  getParentRoute: () => signedInRoute,
  path: "t/$tenant",
  loader: ({ params }) => queryClient.ensureQueryData(tenantQuery(params.tenant)),
  // No half-filled form may follow the user into another tenant.
  remountDeps: ({ params }) => params.tenant,
  component: lazyRouteComponent(() => import("./layouts"), "TenantLayout"),
});
