import { ActionIcon, Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { Panel } from "@/features/variables/Panel";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { Unfilled } from "./Unfilled";
import type { Editor } from "./useEditor";

export function FaqEditor({ editor }: { editor: Editor }) {
  const t = useMessages(messages);
  const { set, readOnly, errorAt } = editor;
  const { faq } = editor.spec;
  return (
    <Panel title={t.fields.faq} description={t.hints.faq}>
      {faq.map((entry, index) => (
        <Group key={index} align="flex-start" gap="xs" wrap="nowrap">
          <Stack gap={4} flex={1} miw={0}>
            {(["question", "answer"] as const).map((part) => (
              <Textarea
                key={part}
                autosize
                aria-label={t[part](index + 1)}
                placeholder={t[part](index + 1)}
                styles={{ input: { fontWeight: part === "question" ? 600 : undefined } }}
                readOnly={readOnly}
                value={entry[part]}
                error={errorAt(`faq.${index}.${part}`)}
                onChange={(event) =>
                  set("faq", faq.with(index, { ...entry, [part]: event.currentTarget.value }))
                }
              />
            ))}
            <Unfilled editor={editor} texts={[entry.question, entry.answer]} />
          </Stack>
          {!readOnly && (
            <ActionIcon
              variant="subtle"
              color="gray"
              mt={4}
              aria-label={t.removeQuestion(index + 1)}
              onClick={() => set("faq", faq.toSpliced(index, 1))}
            >
              <X size={16} />
            </ActionIcon>
          )}
        </Group>
      ))}
      {readOnly ? (
        faq.length === 0 && <Text size="sm">{t.noQuestions}</Text>
      ) : (
        <Group>
          <Button
            variant="default"
            size="xs"
            leftSection={<Plus size={14} />}
            disabled={faq.length >= 200}
            onClick={() => set("faq", [...faq, { question: "", answer: "" }])}
          >
            {t.addQuestion}
          </Button>
        </Group>
      )}
    </Panel>
  );
}
