import { Alert, Anchor, Button, Code, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { errorText } from "@/api/errors";
import { PageHeader } from "@/components/PageHeader";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { PasswordField } from "./PasswordField";
import { signInRoute } from "./routes";
import { useRules } from "./rules";

export function SignInPage() {
  const t = useMessages(messages);
  const words = useMessages(common);
  const rules = useRules();
  const { next = "/" } = signInRoute.useSearch();
  const [forgot, { toggle }] = useDisclosure();
  const form = useForm({
    initialValues: { email: "", password: "" },
    validate: { email: rules.email, password: rules.required },
  });
  const signIn = useMutation({
    mutationFn: (body: typeof form.values) => api.POST("/api/session", { body }),
    // A full load leaves nothing of an earlier session in memory.
    onSuccess: () => location.replace(next),
  });

  return (
    <form noValidate onSubmit={form.onSubmit((values) => signIn.mutate(values))}>
      <PageHeader title={t.signIn} description={t.signInHint} />
      <Stack>
        <TextInput
          label={words.email}
          type="email"
          autoComplete="username"
          {...form.getInputProps("email")}
        />
        <PasswordField label={t.password} {...form.getInputProps("password")} />
        {signIn.error && <Alert color="red">{errorText(signIn.error)}</Alert>}
        <Button type="submit" loading={signIn.isPending || signIn.isSuccess}>
          {t.signIn}
        </Button>
        <Anchor component="button" type="button" size="sm" aria-expanded={forgot} onClick={toggle}>
          {t.forgot}
        </Anchor>
        {forgot && (
          <Stack gap="xs">
            <Text size="sm">{t.forgotHint}</Text>
            <Text size="sm" c="dimmed">
              {t.forgotOperator}
            </Text>
            <Code block>lastro serve --setup-link</Code>
          </Stack>
        )}
      </Stack>
    </form>
  );
}
