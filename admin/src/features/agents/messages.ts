import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Agentes",
    agentTitle: "Agente",
  },
  en: {
    title: "Agents",
    agentTitle: "Agent",
  },
});
