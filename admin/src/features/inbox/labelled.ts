/** The label of a word that the API does not list as an enum, if it is one that we know. */
export function labelled<Label>(labels: Record<string, Label>, word: string): Label | undefined {
  return Object.hasOwn(labels, word) ? labels[word] : undefined;
}
