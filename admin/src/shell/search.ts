import * as v from "valibot";

/** A search parameter that may be missing. A value that does not fit is dropped. */
export function searchParam<Schema extends v.GenericSchema>(schema: Schema) {
  return v.fallback(v.optional(schema), undefined);
}

/** Free text or an id. The router reads `?q=5511` as a number, so it is turned back. */
export const textParam = searchParam(
  v.pipe(v.union([v.string(), v.number()]), v.transform(String)),
);
