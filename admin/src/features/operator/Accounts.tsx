import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { api, unwrap } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Dialog } from "@/components/Dialog";
import { Section } from "@/components/Section";
import { useRules } from "@/features/auth/rules";
import { messages as teamMessages } from "@/features/team/messages";
import { OneTimeLink } from "@/features/team/ShownOnce";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";

/** What an operator can do to any account, found by its email. */
export function Accounts() {
  const t = useMessages(messages).accounts;
  const team = useMessages(teamMessages);
  const words = useMessages(common);
  const form = useForm({ initialValues: { email: "" }, validate: { email: useRules().email } });
  const [confirming, { open, close }] = useDisclosure();
  const body = form.values;
  const refusals = { form, errors: { not_found: t.unknown, forbidden: t.own } };
  const resetLink = useApiMutation({
    ...refusals,
    mutationFn: () => unwrap(api.POST("/api/accounts/reset-link", { body })),
  });
  const revoke = useApiMutation({
    ...refusals,
    mutationFn: () => api.POST("/api/accounts/revoke-operator", { body }),
    success: t.revoked,
  });

  return (
    <Section title={t.title} description={t.hint}>
      <form noValidate onSubmit={form.onSubmit(() => resetLink.mutate())}>
        <Stack>
          <TextInput
            label={words.email}
            type="email"
            autoComplete="off"
            maw={400}
            {...form.getInputProps("email")}
          />
          <Group gap="xs">
            <Button type="submit" loading={resetLink.isPending}>
              {team.resetLink}
            </Button>
            <Button variant="default" onClick={() => form.validate().hasErrors || open()}>
              {t.revoke}
            </Button>
          </Group>
        </Stack>
      </form>
      {resetLink.data && (
        <Dialog title={team.resetTitle(body.email)} onClose={resetLink.reset}>
          <OneTimeLink link={resetLink.data} email={body.email} onDone={resetLink.reset} />
        </Dialog>
      )}
      <ConfirmDialog
        danger
        opened={confirming}
        title={t.revoke}
        confirmLabel={words.remove}
        loading={revoke.isPending}
        onConfirm={() => revoke.mutate(undefined, { onSettled: close })}
        onClose={close}
      >
        {t.revokeHint(body.email)}
      </ConfirmDialog>
    </Section>
  );
}
