import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Configurações",
  },
  en: {
    title: "Settings",
  },
});
