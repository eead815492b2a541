import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Configurações",
    business: "Negócio",
    models: "Modelos de IA",
    name: "Nome do negócio",
    timezone: "Fuso horário",
    timezoneHint: "Vale para os horários que você vê aqui e para o relógio dos agentes.",
    noTimezone: "Nenhum fuso com esse nome. Tente uma capital próxima.",
    locale: "Idioma dos clientes",
    localeHint: "Usado nos textos automáticos, como o aviso de que alguém da equipe vai responder.",
    conflict: "Outra pessoa alterou estes dados enquanto você editava.",
    reload: "Carregar os dados atuais",
  },
  en: {
    title: "Settings",
    business: "Business",
    models: "AI models",
    name: "Business name",
    timezone: "Time zone",
    timezoneHint: "It applies to the times you see here and to the agents' clock.",
    noTimezone: "No time zone by that name. Try a nearby capital.",
    locale: "Customers' language",
    localeHint: "Used in standard texts, such as the notice that someone on the team will reply.",
    conflict: "Someone else changed these details while you were editing.",
    reload: "Load the current details",
  },
});
