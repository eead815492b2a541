import { hasLength, isNotEmpty, matches } from "@mantine/form";
import { errorMessages } from "@/api/messages";
import { useMessages } from "@/i18n";
import { messages } from "./messages";

export const minPasswordLength = 10;

/** Checks for `useForm` that spare a trip to the API. */
export function useRules() {
  const t = useMessages(messages);
  return {
    required: isNotEmpty(useMessages(errorMessages).codes.required),
    email: matches(/^\s*\S+@\S+\s*$/, t.badEmail),
    newPassword: hasLength({ min: minPasswordLength }, t.passwordShort(minPasswordLength)),
  };
}
