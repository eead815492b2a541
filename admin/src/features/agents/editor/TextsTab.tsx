import { Grid, Stack, Textarea, TextInput } from "@mantine/core";
import { Panel } from "@/features/variables/Panel";
import { useMessages } from "@/i18n";
import { AgentVariables } from "./AgentVariables";
import { FaqEditor } from "./FaqEditor";
import { messages } from "./messages";
import { Unfilled } from "./Unfilled";
import type { Editor } from "./useEditor";

export function TextsTab({ editor }: { editor: Editor }) {
  const t = useMessages(messages);
  const { spec, set, readOnly, errorAt } = editor;
  return (
    <Grid gap="md">
      <Grid.Col span={{ base: 12, lg: 8 }}>
        <Stack>
          <Panel title={t.identity}>
            <TextInput
              label={t.fields.name}
              maw="20rem"
              maxLength={80}
              readOnly={readOnly}
              value={spec.name}
              error={errorAt("name")}
              onChange={(event) => set("name", event.currentTarget.value)}
            />
            <div>
              <Textarea
                label={t.fields.instructions}
                description={t.hints.instructions}
                autosize
                minRows={8}
                maxRows={24}
                readOnly={readOnly}
                value={spec.instructions}
                error={errorAt("instructions")}
                onChange={(event) => set("instructions", event.currentTarget.value)}
              />
              <Unfilled editor={editor} texts={[spec.instructions]} />
            </div>
            <div>
              <Textarea
                label={t.fields.fallback_text}
                description={t.hints.fallback_text}
                autosize
                minRows={2}
                readOnly={readOnly}
                value={spec.fallback_text ?? ""}
                error={errorAt("fallback_text")}
                onChange={(event) => set("fallback_text", event.currentTarget.value || null)}
              />
              <Unfilled editor={editor} texts={[spec.fallback_text ?? ""]} />
            </div>
          </Panel>
          <FaqEditor editor={editor} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, lg: 4 }}>
        <AgentVariables editor={editor} />
      </Grid.Col>
    </Grid>
  );
}
