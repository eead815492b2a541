import { PasswordInput, type PasswordInputProps } from "@mantine/core";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { minPasswordLength } from "./rules";

export function PasswordField(props: PasswordInputProps) {
  const t = useMessages(messages);
  return (
    <PasswordInput
      autoComplete="current-password"
      visibilityToggleButtonProps={{ "aria-label": t.showPassword, tabIndex: 0 }}
      {...props}
    />
  );
}

export function NewPasswordField(props: PasswordInputProps) {
  const t = useMessages(messages);
  return (
    <PasswordField
      autoComplete="new-password"
      description={t.passwordRule(minPasswordLength)}
      {...props}
    />
  );
}
