import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Primeiros passos",
  },
  en: {
    title: "First steps",
  },
});
