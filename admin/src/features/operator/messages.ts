import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Operação",
  },
  en: {
    title: "Operator",
  },
});
