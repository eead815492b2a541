import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Canais",
  },
  en: {
    title: "Channels",
  },
});
