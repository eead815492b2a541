import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Área de testes",
  },
  en: {
    title: "Playground",
  },
});
