import { defineMessages } from "@/i18n";

export const messages = defineMessages({
  "pt-BR": {
    signIn: "Entrar",
    signInHint: "Use o e-mail e a senha da sua conta.",
    password: "Senha",
    newPassword: "Nova senha",
    passwordRule: (length: number) => `Pelo menos ${length} caracteres. Uma frase funciona bem.`,
    passwordShort: (length: number) => `Use pelo menos ${length} caracteres.`,
    wrongPassword: "Senha incorreta.",
    showPassword: "Mostrar ou ocultar",
    badEmail: "Escreva um e-mail como nome@exemplo.com.",
    forgot: "Esqueci minha senha",
    forgotHint:
      "Peça a quem administra o seu negócio um link para criar outra. Ele é gerado em “Equipe e chaves”.",
    forgotOperator: "Se foi você quem instalou o Lastro, gere o link no servidor com:",
    yourName: "Seu nome",
    titles: {
      setup: "Boas-vindas ao Lastro",
      invitation: "Você recebeu um convite",
      reset: "Crie uma nova senha",
    },
    submit: { setup: "Criar conta", invitation: "Aceitar convite", reset: "Salvar e entrar" },
    setupHint:
      "Crie a conta de quem cuida desta instalação. Se você já tem uma, use o mesmo e-mail para trocar a senha.",
    invitationHint: (business: string, role: string) =>
      `Entre na equipe de ${business} como ${role.toLowerCase()}.`,
    resetHint: "Ao salvar, sua conta é desconectada dos outros aparelhos.",
    hasAccount: "Você já tem uma conta. Use a senha dela.",
    expired: "Este link não vale mais",
    expiredHint:
      "Ele já foi usado, venceu ou veio incompleto. Entre com a sua senha ou peça um novo a quem o enviou.",
  },
  en: {
    signIn: "Sign in",
    signInHint: "Use your account's email and password.",
    password: "Password",
    newPassword: "New password",
    passwordRule: (length: number) => `At least ${length} characters. A phrase works well.`,
    passwordShort: (length: number) => `Use at least ${length} characters.`,
    wrongPassword: "Wrong password.",
    showPassword: "Show or hide",
    badEmail: "Write an email such as name@example.com.",
    forgot: "I forgot my password",
    forgotHint:
      "Ask whoever manages your business for a link to set a new one. They make it in “Team and keys”.",
    forgotOperator: "If you installed Lastro yourself, make the link on the server with:",
    yourName: "Your name",
    titles: {
      setup: "Welcome to Lastro",
      invitation: "You have been invited",
      reset: "Set a new password",
    },
    submit: { setup: "Create account", invitation: "Accept invitation", reset: "Save and sign in" },
    setupHint:
      "Create the account that looks after this installation. If you have one, use the same email to change its password.",
    invitationHint: (business: string, role: string) =>
      `Join the team of ${business} as ${role.toLowerCase()}.`,
    resetHint: "Saving signs your account out on other devices.",
    hasAccount: "You already have an account. Use its password.",
    expired: "This link no longer works",
    expiredHint:
      "It has been used, has expired or arrived incomplete. Sign in with your password, or ask its sender for a new one.",
  },
});
