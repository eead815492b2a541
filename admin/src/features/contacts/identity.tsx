import { Avatar } from "@mantine/core";
import { UserRound, UsersRound } from "lucide-react";
import { useMessages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { messages } from "./messages";

const colors = ["brand", "blue", "violet", "green", "yellow"];

/** WhatsApp may disclose neither a name nor a number. */
export function useContactName() {
  const t = useMessages(messages);
  const format = useFormat();
  return ({ name, phone }: { name: string | null; phone: string | null }) =>
    name ?? (phone ? format.phone(phone) : t.unnamed);
}

export function ContactAvatar(props: { name: string | null; group?: boolean; size?: number }) {
  const { name, group, size = 38 } = props;
  // Names are full of emoji, which make poor initials.
  const letters = name?.match(/\p{L}[\p{L}\p{M}]*/gu)?.map(([first]) => first) ?? [];
  const initials = (letters.length > 1 ? [letters[0], letters.at(-1)] : letters).join("");
  const hash = [...(name ?? "")].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const Icon = group ? UsersRound : UserRound;
  return (
    <Avatar aria-hidden size={size} color={name ? colors[hash % colors.length] : "gray"}>
      {initials && !group ? initials.toUpperCase() : <Icon size={size / 2} />}
    </Avatar>
  );
}
