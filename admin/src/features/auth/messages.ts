import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    signInTitle: "Entrar",
    linkTitle: "Link de acesso",
  },
  en: {
    signInTitle: "Sign in",
    linkTitle: "Access link",
  },
});
