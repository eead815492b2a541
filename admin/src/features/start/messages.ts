import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Primeiros passos",
    description: "Quatro passos até um agente respondendo aos seus clientes no WhatsApp.",
    progress: (done: number, all: number) => `${done} de ${all}`,
    done: "Feito:",
    steps: {
      model: {
        title: "Adicione a chave de IA",
        hint: "É ela que escreve as respostas. Você paga ao provedor só pelo que usar.",
      },
      agent: {
        title: "Crie seu agente",
        hint: "Conte o que ele precisa saber sobre o seu negócio.",
      },
      try: {
        title: "Converse com ele",
        hint: "Pergunte o que um cliente perguntaria. Ninguém mais vê.",
      },
      connect: {
        title: "Conecte o WhatsApp",
        hint: "A partir daí, o agente responde a quem escrever para o seu número.",
      },
    },
    next: "Continuar",
    modelReady: (model: string) => `Seus agentes usam o modelo ${model}.`,
    changeModel: "Trocar o modelo",
    kind: "Tipo de negócio",
    agentName: "Nome do agente",
    answersHint: "Escreva do seu jeito. Pode deixar algo em branco e completar depois.",
    answerOne: "Responda pelo menos a esta pergunta.",
    createAgent: "Criar agente",
    saveAnswers: "Salvar e continuar",
    tellAgent: (name: string) => `Seu agente se chama ${name}. Falta contar sobre o negócio.`,
    agentReady: (name: string) => `${name} já sabe o básico sobre o seu negócio.`,
    editAgent: "Ajustar o agente",
    needsAgent: "Para este passo, crie o agente primeiro.",
    noModel: "Sem a chave de IA, o agente só responde às perguntas frequentes que você cadastrar.",
    tryHint:
      "Pergunte um preço, o horário ou algo que ele não sabe. Se a resposta não agradar, ajuste o agente e teste de novo.",
    liked: "Gostei, continuar",
    connected: (name: string) => `“${name}” está conectado.`,
    seeChannels: "Ver os canais",
    finished: "Tudo pronto!",
    finishedHint: (name: string) =>
      `${name} já atende no WhatsApp. Mande uma mensagem de outro celular e acompanhe a conversa.`,
    silent:
      "O número está conectado, mas o agente só responde quando estiver ligado e fora do modo observação.",
    openInbox: "Abrir as conversas",
    inviteTeam: "Convidar a equipe",
  },
  en: {
    title: "First steps",
    description: "Four steps to an agent answering your customers on WhatsApp.",
    progress: (done: number, all: number) => `${done} of ${all}`,
    done: "Done:",
    steps: {
      model: {
        title: "Add an AI key",
        hint: "The AI writes the replies. You pay its provider only for what you use.",
      },
      agent: {
        title: "Create your agent",
        hint: "Tell it what it needs to know about your business.",
      },
      try: { title: "Talk to it", hint: "Ask what a customer would. Nobody else sees it." },
      connect: {
        title: "Connect WhatsApp",
        hint: "From then on, the agent answers whoever writes to your number.",
      },
    },
    next: "Continue",
    modelReady: (model: string) => `Your agents use the model ${model}.`,
    changeModel: "Change the model",
    kind: "Kind of business",
    agentName: "Agent's name",
    answersHint: "Write in your own words. You can leave something blank and add it later.",
    answerOne: "Answer at least this question.",
    createAgent: "Create agent",
    saveAnswers: "Save and continue",
    tellAgent: (name: string) => `Your agent is called ${name}. Now tell it about the business.`,
    agentReady: (name: string) => `${name} knows the basics of your business.`,
    editAgent: "Adjust the agent",
    needsAgent: "For this step, create the agent first.",
    noModel: "Without an AI key, the agent answers only the common questions that you list.",
    tryHint:
      "Ask for a price, the opening hours or something it does not know. If you dislike the reply, adjust the agent and try again.",
    liked: "Looks good, continue",
    connected: (name: string) => `“${name}” is connected.`,
    seeChannels: "See the channels",
    finished: "All set!",
    finishedHint: (name: string) =>
      `${name} is answering on WhatsApp. Send a message from another phone and follow the conversation.`,
    silent:
      "The number is connected, but the agent replies only once it is switched on and out of shadow mode.",
    openInbox: "Open the inbox",
    inviteTeam: "Invite the team",
  },
});
