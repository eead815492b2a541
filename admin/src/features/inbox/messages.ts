import { defineMessages, plural } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    title: "Conversas",
    notUpdating: "Sem conexão. As mensagens novas aparecem assim que ela voltar.",
    show: "Mostrar",
    views: { all: "Todas", needs_person: "Precisam de alguém", missed: "Perdidas", mine: "Minhas" },
    unreadOnly: "Só não lidas",
    channel: "Canal",
    allChannels: "Todos os canais",
    unread: (count: number) => plural(count, "# não lida", "# não lidas"),
    ours: "Nossa resposta:",
    withPerson: "Com uma pessoa",
    firstSteps: "Ver os primeiros passos",
    pick: {
      title: "Escolha uma conversa",
      description: "Acompanhe o agente, e assuma o atendimento quando quiser.",
    },
    empty: {
      all: {
        title: "Nenhuma conversa ainda",
        description: "Quando um cliente escrever no WhatsApp, a conversa aparece aqui sozinha.",
      },
      needs_person: {
        title: "Ninguém esperando",
        description: "Aqui ficam as conversas que o agente não pôde resolver sozinho.",
      },
      missed: {
        title: "Nenhuma conversa perdida",
        description: "Aqui aparece quem ficou sem resposta por uma falha ou um agente desligado.",
      },
      mine: {
        title: "Nada com você",
        description: "As conversas que você assumir ou receber ficam aqui.",
      },
    },
    noMatch: { title: "Nada com estes filtros", description: "Tire um filtro para ver mais." },
    noneYet: {
      title: "Nada entre as mais recentes",
      description: "Carregue mais para procurar nas conversas antigas.",
    },
    missed: {
      explanation:
        "Ficaram sem resposta por uma falha, um número desconectado ou um agente desligado.",
      answer: (count: number) =>
        plural(count, "Responder esta conversa agora", "Responder estas # conversas agora"),
      pace: (seconds: number, total: string) =>
        `O agente responde uma conversa a cada ${seconds} segundos, para reduzir o risco de bloqueio do número, começando por quem espera há mais tempo. Leva cerca de ${total}. Antes, confira se o agente está ligado e o número, conectado.`,
      confirm: "Responder agora",
      scheduled: (count: number, total: string) =>
        count === 0
          ? "Estas conversas já foram atendidas."
          : `${plural(count, "# conversa", "# conversas")} na fila do agente. Leva cerca de ${total}, e você pode sair desta página.`,
    },
    shortcuts: {
      title: "Atalhos do teclado",
      enabled: "Usar atalhos de uma tecla",
      actions: {
        next: "Próxima conversa",
        previous: "Conversa anterior",
        reply: "Responder",
        note: "Escrever uma nota",
        takeOver: "Assumir",
        handBack: "Devolver ao agente",
        assignToMe: "Atribuir a mim",
        contact: "Mostrar ou ocultar o contato",
      },
      send: "Enviar",
      newLine: "Pular uma linha",
      leaveField: "Sair do campo de texto",
    },
  },
  en: {
    title: "Inbox",
    notUpdating: "No connection. New messages will show as soon as it is back.",
    show: "Show",
    views: { all: "All", needs_person: "Needs a person", missed: "Missed", mine: "Mine" },
    unreadOnly: "Unread only",
    channel: "Channel",
    allChannels: "All channels",
    unread: (count) => plural(count, "# unread", "# unread"),
    ours: "Our reply:",
    withPerson: "With a person",
    firstSteps: "See the first steps",
    pick: {
      title: "Pick a conversation",
      description: "Follow the agent, and take over whenever you like.",
    },
    empty: {
      all: {
        title: "No conversations yet",
        description: "When a customer writes on WhatsApp, the chat appears here by itself.",
      },
      needs_person: {
        title: "Nobody is waiting",
        description: "Chats that the agent could not settle alone are listed here.",
      },
      missed: {
        title: "Nothing was missed",
        description: "Chats left unanswered by a fault, or by an agent that was off, show here.",
      },
      mine: {
        title: "Nothing is with you",
        description: "Chats that you take over or are given are listed here.",
      },
    },
    noMatch: { title: "Nothing fits these filters", description: "Clear a filter to see more." },
    noneYet: {
      title: "Nothing among the latest",
      description: "Load more to look through older conversations.",
    },
    missed: {
      explanation: "Left unanswered by a fault, a disconnected number or an agent that was off.",
      answer: (count) => plural(count, "Answer this chat now", "Answer these # chats now"),
      pace: (seconds, total) =>
        `The agent answers one chat every ${seconds} seconds, to lower the risk of a ban on the number, starting with whoever has waited longest. It takes about ${total}. First check that the agent is on and the number is connected.`,
      confirm: "Answer now",
      scheduled: (count, total) =>
        count === 0
          ? "These chats have been dealt with already."
          : `${plural(count, "# chat", "# chats")} queued for the agent. It takes about ${total}, and you can leave this page.`,
    },
    shortcuts: {
      title: "Keyboard shortcuts",
      enabled: "Use single-key shortcuts",
      actions: {
        next: "Next conversation",
        previous: "Previous conversation",
        reply: "Reply",
        note: "Write a note",
        takeOver: "Take over",
        handBack: "Hand back to the agent",
        assignToMe: "Assign to me",
        contact: "Show or hide the contact",
      },
      send: "Send",
      newLine: "New line",
      leaveField: "Leave the text field",
    },
  },
});
