import { defineMessages } from "@/i18n";

export const editorMessages = defineMessages({
  "pt-BR": {
    newName: "Nome da nova variável",
    badName: "Use até 80 letras, números ou _.",
    taken: "Já existe uma variável com este nome.",
    value: (name: string) => `Valor de ${name}`,
    remove: (name: string) => `Remover ${name}`,
    noValue: "Sem valor",
    none: "Nenhuma variável.",
    overridden: (set: string, value: string) => `Agora vale o conjunto “${set}”: ${value}`,
    removing: (names: string) => `Ao salvar, saem: ${names}`,
    apply: "Salvar e aplicar agora",
    undo: "Desfazer",
    applied: "Variáveis salvas. Já estão valendo.",
    conflict: "Outra pessoa alterou isto enquanto você editava",
    conflictHint: "O que você escreveu continua aqui. Compare com o que foi salvo e escolha.",
    keepMine: "Manter o meu",
    takeTheirs: "Usar o que foi salvo",
    removed: "(removida)",
    errors: {
      version_conflict:
        "Outra pessoa salvou antes de você. Seu texto continua aqui: confira e tente de novo.",
      limit_reached: "Os textos do agente ficariam longos demais com as variáveis preenchidas.",
    },
  },
  en: {
    newName: "New variable's name",
    badName: "Use up to 80 letters, digits or _.",
    taken: "There is already a variable with this name.",
    value: (name: string) => `Value of ${name}`,
    remove: (name: string) => `Remove ${name}`,
    noValue: "No value",
    none: "No variables.",
    overridden: (set: string, value: string) => `The set “${set}” applies now: ${value}`,
    removing: (names: string) => `Saving removes: ${names}`,
    apply: "Save and apply now",
    undo: "Undo",
    applied: "Variables saved. They apply already.",
    conflict: "Someone else changed this while you were editing",
    conflictHint: "What you wrote is still here. Compare it with what was saved, and choose.",
    keepMine: "Keep mine",
    takeTheirs: "Use what was saved",
    removed: "(removed)",
    errors: {
      version_conflict:
        "Someone else saved before you. Your text is still here: check it and try again.",
      limit_reached: "The agent's texts would be too long with their variables filled in.",
    },
  },
});
