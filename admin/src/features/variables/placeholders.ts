/** The same rule as the server's, which also bounds a name at 80 bytes. */
export function isVariableName(name: string): boolean {
  return /^[\p{Alphabetic}\p{N}_. -]+$/u.test(name) && new Blob([name]).size <= 80;
}

/** The names inside `{{ }}`, each once. */
export function placeholdersIn(...texts: string[]): string[] {
  const names = texts.flatMap((text) =>
    [...text.matchAll(/\{\{([^{}]*)\}\}/g)].map(([, name = ""]) => name.trim()),
  );
  return [...new Set(names)].filter(isVariableName);
}

export const placeholder = (name: string) => `{{${name}}}`;
