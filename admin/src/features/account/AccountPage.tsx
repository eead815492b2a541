import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { meQuery, useMe } from "@/api/session";
import { PageHeader } from "@/components/PageHeader";
import { Section } from "@/components/Section";
import { messages as authMessages } from "@/features/auth/messages";
import { NewPasswordField, PasswordField } from "@/features/auth/PasswordField";
import { useRules } from "@/features/auth/rules";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { Sessions, sessionsKey } from "./Sessions";

export function AccountPage() {
  const t = useMessages(messages);
  return (
    <>
      <PageHeader title={t.title} />
      <Stack maw={720}>
        <Section title={t.profile} description={t.profileHint}>
          <ProfileForm />
        </Section>
        <Section title={t.password} description={t.passwordHint}>
          <PasswordForm />
        </Section>
        <Section title={t.sessions} description={t.sessionsHint}>
          <Sessions />
        </Section>
      </Stack>
    </>
  );
}

function ProfileForm() {
  const words = useMessages(common);
  const { user } = useMe();
  const form = useForm({
    initialValues: { name: user.name },
    validate: { name: useRules().required },
  });
  const save = useApiMutation({
    mutationFn: (name: string) => api.PATCH("/api/me", { body: { name, version: user.version } }),
    invalidate: [meQuery.queryKey],
    form,
    success: words.saved,
  });
  return (
    <form onSubmit={form.onSubmit(({ name }) => save.mutate(name))}>
      <Stack maw={400}>
        <TextInput
          label={words.name}
          autoComplete="name"
          maxLength={80}
          {...form.getInputProps("name")}
        />
        <TextInput label={words.email} value={user.email} readOnly variant="filled" />
        <Group>
          <Button type="submit" loading={save.isPending} disabled={form.values.name === user.name}>
            {words.save}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function PasswordForm() {
  const t = useMessages(messages);
  const auth = useMessages(authMessages);
  const rules = useRules();
  const form = useForm({
    initialValues: { password: "", new_password: "" },
    validate: { password: rules.required, new_password: rules.newPassword },
  });
  const change = useApiMutation({
    mutationFn: (body: typeof form.values) => api.POST("/api/me/password", { body }),
    invalidate: [meQuery.queryKey, sessionsKey],
    form,
    errors: { wrong_password: auth.wrongPassword },
    success: t.passwordChanged,
    onSuccess: form.reset,
  });
  return (
    <form onSubmit={form.onSubmit((values) => change.mutate(values))}>
      <Stack maw={400}>
        <PasswordField label={t.currentPassword} {...form.getInputProps("password")} />
        <NewPasswordField label={auth.newPassword} {...form.getInputProps("new_password")} />
        <Group>
          <Button type="submit" loading={change.isPending}>
            {t.changePassword}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
