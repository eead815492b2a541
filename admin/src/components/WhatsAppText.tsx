import { Anchor, Code } from "@mantine/core";
import type { ReactNode } from "react";

// Lengths are bounded so that a message full of unclosed marks stays quick to scan.
const markup = new RegExp(
  [
    "```(?<block>[^]+?)```",
    "`(?<code>[^`\\n]+)`",
    String.raw`(?<link>https?://[^\s<>]*[^\s<>.,;:!?)"'*_~])`,
    String.raw`(?<![\p{L}\p{N}])(?<mark>[*_~])(?!\k<mark>)(?<inner>\S(?:.{0,1000}?\S)??)\k<mark>(?![\p{L}\p{N}])`,
  ].join("|"),
  "gu",
);

/** Renders WhatsApp's formatting. The text only ever becomes text nodes and http(s) links. */
export function WhatsAppText({ text }: { text: string }) {
  const nodes: ReactNode[] = [];
  let end = 0;
  for (const match of text.matchAll(markup)) {
    nodes.push(
      text.slice(end, match.index),
      <Marked key={match.index} groups={match.groups ?? {}} />,
    );
    end = match.index + match[0].length;
  }
  return [...nodes, text.slice(end)];
}

function Marked({ groups }: { groups: Partial<Record<string, string>> }) {
  const { block, code, link, mark, inner } = groups;
  if (link)
    return (
      <Anchor href={link} target="_blank" rel="noopener noreferrer" inherit>
        {link}
      </Anchor>
    );
  if (!inner) return <Code>{block ?? code}</Code>;
  const Tag = mark === "*" ? "strong" : mark === "_" ? "em" : "s";
  return (
    <Tag>
      <WhatsAppText text={inner} />
    </Tag>
  );
}
