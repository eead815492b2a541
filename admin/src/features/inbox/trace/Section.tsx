import { Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

export function Section(props: { title: string; hint?: string; children: ReactNode }) {
  return (
    <section>
      <Title order={3} mb={props.hint ? 2 : "sm"}>
        {props.title}
      </Title>
      {props.hint && (
        <Text size="xs" c="dimmed" mb="sm">
          {props.hint}
        </Text>
      )}
      {props.children}
    </section>
  );
}
