import type { Schemas } from "@/api/client";
import { RadioCards } from "@/components/RadioCards";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";

type Role = Schemas["Role"];

/** The roles that someone may give, change and take away. */
export function grantableBy(role: Role | null): Role[] {
  return role === "owner" ? ["staff", "viewer", "admin", "owner"] : ["staff", "viewer", "admin"];
}

export function RoleChoice(props: { roles: Role[]; value: Role; onChange: (role: Role) => void }) {
  const t = useMessages(messages);
  const names = useMessages(common).roles;
  return (
    <RadioCards
      label={t.role}
      value={props.value}
      onChange={(role) => props.onChange(role as Role)}
      options={props.roles.map((value) => ({
        value,
        label: names[value],
        description: t.roleHints[value],
      }))}
    />
  );
}
