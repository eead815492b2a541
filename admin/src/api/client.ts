import createClient from "openapi-fetch";
import { ApiError, type Problem } from "./errors";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** The typed client. Every failure is thrown as an `ApiError`. */
export const api = createClient<paths>({ headers: { "X-Lastro-Csrf": "1" } });

/** The body of an answer: `unwrap(api.GET("/api/me"))`. */
export async function unwrap<Answer extends { data?: unknown }>(call: Promise<Answer>) {
  return (await call).data as NonNullable<Answer["data"]>;
}

/** `crypto.randomUUID` is missing on plain http; this works everywhere. */
export function randomKey(): string {
  return crypto.getRandomValues(new BigUint64Array(2)).join("-");
}

/** On these pages a 401 means wrong credentials, not an ended session. */
const publicPages = ["/sign-in", "/link"];

api.use({
  onRequest({ request }) {
    if (request.method !== "GET" && !request.headers.has("Idempotency-Key")) {
      request.headers.set("Idempotency-Key", randomKey());
    }
  },
  async onResponse({ response }) {
    if (response.ok) return;
    if (response.status === 401 && !publicPages.includes(location.pathname)) {
      // A full load leaves nothing of the ended session in memory.
      location.replace(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
    }
    throw new ApiError(await problemIn(response));
  },
  onError({ error, request }) {
    if (request.signal.aborted) return;
    return new ApiError({ status: 0, code: "offline", detail: "No answer" }, { cause: error });
  },
});

async function problemIn(response: Response): Promise<Problem> {
  if (response.headers.get("Content-Type")?.includes("problem+json"))
    return (await response.json()) as Problem;
  // A gateway answered in the API's place.
  return { status: response.status, code: "unavailable", detail: response.statusText };
}
