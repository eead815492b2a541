import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    publishTitle: (number: number) => `Publicar a versão ${number}`,
    publishHint:
      "Seus clientes passam a receber esta versão na próxima mensagem. Você pode voltar atrás pelo histórico.",
    publish: "Publicar",
    published: (number: number) => `Versão ${number} publicada`,
    unfilled: (names: string) => `Sem valor salvo: ${names}. O agente não terá essas informações.`,
    unsavedVariables: "Há variáveis ainda não salvas. Publicar não as salva.",
    noChanges: "Nenhuma diferença.",
    removed: "Saiu",
    added: "Entrou",
    yes: "Sim",
    no: "Não",
    version: (number: number) => `Versão ${number}`,
    live: "No ar",
    historyHint:
      "Quando você volta a uma versão, ela é publicada de novo, com outro número. As variáveis, o rascunho e o botão de ligar não mudam.",
    by: (who: string) => `por ${who}`,
    actors: {
      agent: "um agente",
      system: "Lastro",
      api_key: (name: string) => `chave de API “${name}”`,
    },
    changes: "O que mudou",
    rollBack: "Voltar a esta versão",
    rolledBack: (number: number) =>
      `A versão ${number} está no ar de novo. As variáveis continuam iguais.`,
    loadEarlier: "Carregue mais versões para comparar com a anterior.",
  },
  en: {
    publishTitle: (number: number) => `Publish version ${number}`,
    publishHint:
      "Your customers get this version from their next message on. You can go back through the history.",
    publish: "Publish",
    published: (number: number) => `Version ${number} published`,
    unfilled: (names: string) => `No saved value: ${names}. The agent will lack this information.`,
    unsavedVariables: "Some variables are not saved yet. Publishing does not save them.",
    noChanges: "No differences.",
    removed: "Removed",
    added: "Added",
    yes: "Yes",
    no: "No",
    version: (number: number) => `Version ${number}`,
    live: "Live",
    historyHint:
      "Going back to a version publishes it again, under a new number. The variables, the draft and the on switch do not change.",
    by: (who: string) => `by ${who}`,
    actors: {
      agent: "an agent",
      system: "Lastro",
      api_key: (name: string) => `the API key “${name}”`,
    },
    changes: "What changed",
    rollBack: "Go back to this version",
    rolledBack: (number: number) =>
      `Version ${number} is live again. The variables stay as they were.`,
    loadEarlier: "Load more versions to compare with the one before.",
  },
});
