/** The verifier words its objections for the model, in English. These find what it quoted. */
const patterns = [
  ["claim", /^The reply says "(.*)", but /s],
  ["price", /^The price "(.*)" is in no source/s],
  ["link", /^The link "(.*)" is in no source/s],
  ["placeholder", /^The placeholder "(.*)" was left unfilled/s],
] as const;

type Wording = Record<(typeof patterns)[number][0], (quote: string) => string>;

export function objectionText(objection: string, wording: Wording): string {
  for (const [kind, pattern] of patterns) {
    const quote = pattern.exec(objection)?.[1];
    if (quote !== undefined) return wording[kind](quote);
  }
  return objection;
}
