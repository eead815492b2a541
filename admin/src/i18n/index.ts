import { useSyncExternalStore } from "react";

export type Language = "pt-BR" | "en";
export type Catalogue<Messages> = Record<Language, Messages>;

/** Each language is named in itself, so that a lost reader can find theirs. */
export const languages: { value: Language; label: string }[] = [
  { value: "pt-BR", label: "Português" },
  { value: "en", label: "English" },
];

/** pt-BR sets the shape; English must match it. A message with parameters is a function. */
export function defineMessages<Messages>(catalogue: {
  "pt-BR": Messages;
  en: NoInfer<Messages>;
}): Catalogue<Messages> {
  return catalogue;
}

export function useMessages<Messages>(catalogue: Catalogue<Messages>): Messages {
  return catalogue[useLanguage()];
}

/** Picks the form for `count` and puts the number in place of `#`. Zero is plural in both languages. */
export function plural(count: number, one: string, other: string): string {
  return (count === 1 ? one : other).replace("#", count.toLocaleString(language));
}

export function useLanguage(): Language {
  return useSyncExternalStore(subscribe, currentLanguage);
}

export function currentLanguage(): Language {
  return language;
}

export function setLanguage(next: Language) {
  language = next;
  document.documentElement.lang = next;
  localStorage.setItem(storageKey, next);
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

const storageKey = "lastro-language";
const listeners = new Set<() => void>();
let language: Language = (localStorage.getItem(storageKey) ?? navigator.language).startsWith("pt")
  ? "pt-BR"
  : "en";
document.documentElement.lang = language;
