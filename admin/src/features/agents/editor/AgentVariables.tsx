import { Badge, Code, Stack, Text } from "@mantine/core";
import { Zap } from "lucide-react";
import { api } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { TextLink } from "@/components/links";
import { editorMessages } from "@/features/variables/editorMessages";
import { placeholder } from "@/features/variables/placeholders";
import type { Values } from "@/features/variables/queries";
import { Panel } from "@/features/variables/Panel";
import { ValuesEditor } from "@/features/variables/ValuesEditor";
import { useMessages } from "@/i18n";
import { useAgentWrites } from "../queries";
import { messages } from "./messages";
import { templatesOf, type Editor } from "./useEditor";

export function AgentVariables({ editor }: { editor: Editor }) {
  const t = useMessages(messages);
  const { applied, errors } = useMessages(editorMessages);
  const { agent, variables: edits } = editor;
  const { path, version, invalidate, keep } = useAgentWrites(agent);
  const save = useApiMutation({
    async mutationFn(variables: Values) {
      const next = await keep(
        api.PATCH("/api/tenants/{tenant}/agents/{agent}/variables", {
          params: { path },
          body: { version, variables },
        }),
      );
      edits.saved(next.variables);
    },
    invalidate,
    errors,
    success: applied,
  });
  const inherited = [...editor.inForce].filter(([name]) => typeof edits.values[name] !== "string");

  return (
    <Panel
      title={t.variables}
      description={t.variablesHint}
      badge={
        <Badge color="green" leftSection={<Zap size={12} />}>
          {t.atOnce}
        </Badge>
      }
    >
      <ValuesEditor
        stored={agent.variables}
        edits={edits}
        suggestions={editor.unfilledIn(...templatesOf(editor.spec))}
        override={editor.override}
        saving={save.isPending}
        onSave={save.mutate}
      />
      {inherited.length > 0 && (
        <Stack gap={4}>
          <Text size="xs" c="dimmed">
            {t.inherited}{" "}
            <TextLink to="/t/$tenant/variables" params={{ tenant: path.tenant }} inherit>
              {t.variables}
            </TextLink>
          </Text>
          {inherited.map(([name, value]) => (
            <Text key={name} size="sm" truncate>
              <Code>{placeholder(name)}</Code> {value}
            </Text>
          ))}
        </Stack>
      )}
    </Panel>
  );
}
