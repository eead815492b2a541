import { currentLanguage } from "@/i18n";
import { errorMessages } from "./messages";

export interface Problem {
  status: number;
  code: string;
  detail: string;
  field?: string | null;
  limit?: number | null;
}

/** A refusal by the API. Status 0 with the code `offline` means that no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  /** A path into the request, such as `spec.faq[0].answer`. */
  readonly field: string | undefined;
  readonly limit: number | undefined;

  constructor(problem: Problem, options?: ErrorOptions) {
    super(problem.detail, options);
    this.status = problem.status;
    this.code = problem.code;
    this.field = problem.field ?? undefined;
    this.limit = problem.limit ?? undefined;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** The error in the reader's language; `overrides` words a page's own codes. */
export function errorText(error: unknown, overrides?: Record<string, string>): string {
  const t = errorMessages[currentLanguage()];
  if (!(error instanceof ApiError)) return t.unexpected;
  const codes: Record<string, string | ((limit?: number) => string)> = { ...t.codes, ...overrides };
  const message = codes[error.code] ?? error.message;
  return typeof message === "string" ? message : message(error.limit);
}
