import { PasswordInput, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { useMessages } from "@/i18n";
import { formMessages } from "./formMessages";
import type { Channel } from "./queries";

export const blankAccount = {
  base_url: "",
  instance: "",
  phone_number_id: "",
  api_key: "",
  admin_token: "",
  access_token: "",
  app_secret: "",
};
type Account = typeof blankAccount;
export type AccountField = keyof Account;

/** `existing` is an instance that the provider already has; otherwise we create one. */
export function accountFields(provider: Channel["provider"], existing: boolean): AccountField[] {
  switch (provider) {
    case "evolution":
      return existing ? ["base_url", "instance", "api_key"] : ["base_url", "api_key"];
    case "uazapi":
      return ["base_url", existing ? "api_key" : "admin_token"];
    case "meta":
      return ["phone_number_id", "access_token", "app_secret"];
    case "simulator":
      return [];
  }
}

export function filledIn(values: Account, fields: AccountField[]): Partial<Account> {
  const entries = fields.map((field) => [field, values[field].trim()] as const);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

interface Props {
  provider: Channel["provider"];
  fields: AccountField[];
  inputProps: (field: AccountField) => ReturnType<UseFormReturnType<Account>["getInputProps"]>;
  /** Set on an edit, where a blank secret keeps the stored one. */
  stored?: boolean;
}

export function AccountFields({ provider, fields, inputProps, stored }: Props) {
  const t = useMessages(formMessages);
  const evolution = provider === "evolution";
  const plain = {
    base_url: {
      label: t.address,
      placeholder: evolution ? "https://evo.example.com" : "https://example.uazapi.com",
      inputMode: "url",
    },
    instance: { label: t.instance },
    phone_number_id: {
      label: t.phoneNumberId,
      description: t.hints.phone_number_id,
      inputMode: "numeric",
    },
  } as const;

  return fields.map((field) => {
    if (field === "base_url" || field === "instance" || field === "phone_number_id") {
      return (
        <TextInput key={field} autoCapitalize="none" {...plain[field]} {...inputProps(field)} />
      );
    }
    const [label, hint] =
      field === "api_key"
        ? [t.credentials[evolution ? "evolution" : "uazapi"], evolution && t.hints.globalKey]
        : [t.credentials[field], t.hints[field]];
    return (
      <PasswordInput
        key={field}
        label={label}
        description={stored ? t.hints.kept : hint}
        autoComplete="new-password"
        {...inputProps(field)}
      />
    );
  });
}
