import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Conversas",
  },
  en: {
    title: "Inbox",
  },
});
