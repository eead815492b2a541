import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Variáveis",
  },
  en: {
    title: "Variables",
  },
});
