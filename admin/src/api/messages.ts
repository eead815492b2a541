import { defineMessages } from "@/i18n";

/** Words a limit when the API names one. A limit may count characters or items. */
const limited = (plain: string, bound: string) => (limit?: number) =>
  limit === undefined ? `${plain}.` : `${plain} (${bound}: ${limit}).`;

export const errorMessages = defineMessages({
  "pt-BR": {
    unexpected: "Aconteceu um erro inesperado.",
    codes: {
      required: "Preencha este campo.",
      invalid: "Este valor não é válido.",
      too_long: limited("Longo demais", "máximo"),
      too_short: limited("Curto demais", "mínimo"),
      too_small: limited("Valor baixo demais", "mínimo"),
      too_large: limited("Valor alto demais", "máximo"),
      taken: "Já está em uso. Escolha outro.",
      not_found: "Não encontramos este item. Ele pode ter sido excluído.",
      forbidden: "Você não tem permissão para isso.",
      signed_out: "Sua sessão terminou. Entre de novo.",
      version_conflict: "Outra pessoa alterou isto antes de você. Confira e tente de novo.",
      throttled: "Muitas tentativas. Espere um pouco e tente de novo.",
      unavailable: "O serviço está indisponível. Tente de novo em instantes.",
      offline: "Sem resposta do servidor. Confira sua conexão.",
    },
  },
  en: {
    unexpected: "Something unexpected went wrong.",
    codes: {
      required: "Fill in this field.",
      invalid: "This value is not valid.",
      too_long: limited("Too long", "maximum"),
      too_short: limited("Too short", "minimum"),
      too_small: limited("Too small", "minimum"),
      too_large: limited("Too large", "maximum"),
      taken: "Already in use. Choose another.",
      not_found: "We could not find this item. It may have been deleted.",
      forbidden: "You do not have permission for this.",
      signed_out: "Your session has ended. Sign in again.",
      version_conflict: "Someone else changed this before you. Check it and try again.",
      throttled: "Too many attempts. Wait a little and try again.",
      unavailable: "The service is unavailable. Try again shortly.",
      offline: "No answer from the server. Check your connection.",
    },
  },
});
