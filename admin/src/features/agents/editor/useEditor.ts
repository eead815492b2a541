import { useState } from "react";
import { api } from "@/api/client";
import { errorMessages } from "@/api/messages";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { editorMessages } from "@/features/variables/editorMessages";
import { placeholdersIn } from "@/features/variables/placeholders";
import { activeSet, useVariables, type Values } from "@/features/variables/queries";
import { useEdits } from "@/features/variables/useEdits";
import { useMessages } from "@/i18n";
import { useAgentWrites, type Agent, type Spec } from "../queries";

export type Editor = ReturnType<typeof useEditor>;

/** An agent's draft and variables as they are being typed. */
export function useEditor(agent: Agent, onFieldError: (path: string) => void) {
  const { errors } = useMessages(editorMessages);
  const { required } = useMessages(errorMessages).codes;
  const { path, version, invalidate, keep } = useAgentWrites(agent);
  const stored = agent.draft ?? agent.published;
  const edits = useEdits(`agent:${agent.slug}`, stored);
  const variables = useEdits<Values>(`agent-variables:${agent.slug}`, agent.variables);
  const [error, setError] = useState<{ path: string; text: string }>();
  const spec = edits.values;

  const save = useApiMutation({
    async mutationFn() {
      // Only blank questions at the end are dropped, so that an error's index still fits the form.
      const last = spec.faq.findLastIndex(({ question, answer }) => (question + answer).trim());
      const next = await keep(
        api.PUT("/api/tenants/{tenant}/agents/{agent}/draft", {
          params: { path },
          body: { version, spec: { ...spec, faq: spec.faq.slice(0, last + 1) } },
        }),
      );
      edits.saved(next.draft ?? next.published);
      return next;
    },
    invalidate,
    form: {
      getValues: () => spec,
      setFieldError(path, text) {
        setError({ path, text });
        onFieldError(path);
      },
    },
    fieldPrefix: "spec.",
    errors: { ...errors, too_short: required },
  });

  const tenantVariables = useVariables().data;
  const override = tenantVariables && activeSet(tenantVariables);
  const inForce = new Map([
    ...Object.entries(tenantVariables?.shared ?? agent.variables_in_force),
    ...Object.entries(variables.values).filter(([, value]) => value !== null),
    ...(override?.values ?? []),
  ]);

  return {
    agent,
    stored,
    spec,
    edits,
    variables,
    override,
    inForce,
    save,
    readOnly: !useTenant().can("settings_write"),
    hasError: !!error,
    errorAt: (path: string) => (error?.path === path ? error.text : undefined),
    set: <Field extends keyof Spec>(field: Field, value: Spec[Field]) => {
      if (error?.path.startsWith(field)) setError(undefined);
      edits.set(field, value);
    },
    unfilledIn: (...texts: string[]) =>
      placeholdersIn(...texts).filter((name) => !inForce.get(name)?.trim()),
  };
}

/** Every text that may hold placeholders. */
export function templatesOf({ instructions, faq, fallback_text }: Spec): string[] {
  return [
    instructions,
    fallback_text ?? "",
    ...faq.flatMap(({ question, answer }) => [question, answer]),
  ];
}
