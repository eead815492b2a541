import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { useState, type FormEvent, type ReactNode } from "react";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { portugueseVariables, starterMessages } from "./starterMessages";

interface Props {
  variables: string[];
  /** Fields that come before the questions. */
  children: ReactNode;
  submit: string;
  loading: boolean;
  onSubmit: (values: Record<string, string>) => void;
}

/** Asks for an agent's variables in plain words. */
export function Questions({ variables, children, submit, loading, onSubmit }: Props) {
  const t = useMessages(messages);
  const { questions, forExample } = useMessages(starterMessages);
  const known: Record<string, { label: string; example: string }> = questions;
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const [submitted, setSubmitted] = useState(false);
  const values = Object.fromEntries(variables.map((name) => [name, answers[name]?.trim() ?? ""]));
  const blank = !Object.values(values).some(Boolean);

  function send(event: FormEvent) {
    event.preventDefault();
    setSubmitted(true);
    if (!blank) onSubmit(values);
  }

  const question = (name: string) => known[portugueseVariables[name] ?? name];
  return (
    <form onSubmit={send}>
      <Stack>
        {children}
        {variables.map((name, index) => {
          const { label = name.replaceAll("_", " "), example } = question(name) ?? {};
          return (
            <Textarea
              key={name}
              label={label}
              placeholder={example && forExample(example)}
              autosize
              minRows={index === 0 ? 3 : 1}
              value={answers[name] ?? ""}
              error={index === 0 && submitted && blank && t.answerOne}
              onChange={(event) => setAnswers({ ...answers, [name]: event.target.value })}
            />
          );
        })}
        <Group gap="sm">
          <Button type="submit" loading={loading}>
            {submit}
          </Button>
          <Text size="xs" c="dimmed" flex="1 1 14rem">
            {t.answersHint}
          </Text>
        </Group>
      </Stack>
    </form>
  );
}

/** The API sorts variables by name, but the instructions put the main one first. */
export function inOrderOfUse(variables: string[], instructions: string): string[] {
  const position = (name: string) => instructions.indexOf(`{{${name}}}`);
  return variables.toSorted((a, b) => position(a) - position(b));
}
