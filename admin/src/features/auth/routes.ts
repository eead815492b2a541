import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import * as v from "valibot";
import { publicRoute } from "@/shell/routes";
import { searchParam } from "@/shell/search";

export const signInRoute = createRoute({
  getParentRoute: () => publicRoute,
  path: "sign-in",
  validateSearch: v.object({
    // Only a path on this site, so that a link cannot send the user elsewhere after signing in.
    next: searchParam(v.pipe(v.string(), v.regex(/^\/(?!\/)[^\\\s]*$/))),
  }),
  component: lazyRouteComponent(() => import("./SignInPage"), "SignInPage"),
});

export const linkRoute = createRoute({
  getParentRoute: () => publicRoute,
  path: "link",
  component: lazyRouteComponent(() => import("./LinkPage"), "LinkPage"),
});

export const authRoutes = [signInRoute, linkRoute] as const;
