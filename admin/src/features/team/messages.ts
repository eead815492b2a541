import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Equipe e chaves",
  },
  en: {
    title: "Team and keys",
  },
});
