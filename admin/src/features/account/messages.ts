import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Minha conta",
  },
  en: {
    title: "My account",
  },
});
