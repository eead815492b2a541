import { Button, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { Unlink } from "lucide-react";
import { api, unwrap, type Schemas } from "@/api/client";
import { hasStatus } from "@/api/errors";
import { useApiMutation } from "@/api/mutation";
import { ButtonLink } from "@/components/links";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, QueryState } from "@/components/states";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { NewPasswordField, PasswordField } from "./PasswordField";
import { useRules } from "./rules";

/** Set-up, invitation and reset links. The token is the address's fragment. */
export function LinkPage() {
  const t = useMessages(messages);
  const token = useLocation({ select: (location) => location.hash });
  const link = useQuery({
    queryKey: ["link", token],
    queryFn: () => unwrap(api.POST("/api/links/inspect", { body: { token } })),
    staleTime: Infinity,
  });

  if (hasStatus(link.error, 404) || hasStatus(link.error, 422)) {
    return (
      <EmptyState
        order={1}
        icon={Unlink}
        color="gray"
        title={t.expired}
        description={t.expiredHint}
        action={<ButtonLink to="/sign-in">{t.signIn}</ButtonLink>}
      />
    );
  }
  return (
    <QueryState query={link}>
      {(link) => <LinkForm key={token} token={token} link={link} />}
    </QueryState>
  );
}

function LinkForm({ token, link }: { token: string; link: Schemas["LinkView"] }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const rules = useRules();
  const isSetup = link.kind === "setup";
  const keepsPassword = link.kind === "invitation" && link.has_account;
  const form = useForm({
    initialValues: { name: "", email: link.email ?? "", password: "" },
    validate: {
      name: link.has_account ? undefined : rules.required,
      email: rules.email,
      password: keepsPassword ? rules.required : rules.newPassword,
    },
  });
  const accept = useApiMutation({
    mutationFn: ({ name, ...rest }: typeof form.values) =>
      unwrap(api.POST("/api/links/accept", { body: { token, name: name || undefined, ...rest } })),
    form,
    errors: {
      wrong_password: t.wrongPassword,
      ...(keepsPassword && { too_short: t.wrongPassword }),
    },
    // Replacing the page takes the token out of the browser's history.
    onSuccess: ({ tenant }) =>
      location.replace(tenant ? `/t/${tenant}${link.role === "owner" ? "/start" : ""}` : "/"),
  });
  const hints = {
    setup: t.setupHint,
    invitation: link.role && t.invitationHint(link.tenant_name ?? "", words.roles[link.role]),
    reset: t.resetHint,
  };

  return (
    <form noValidate onSubmit={form.onSubmit((values) => accept.mutate(values))}>
      <PageHeader title={t.titles[link.kind]} description={hints[link.kind]} />
      <Stack>
        {!link.has_account && (
          <TextInput
            label={t.yourName}
            autoComplete="name"
            maxLength={80}
            {...form.getInputProps("name")}
          />
        )}
        <TextInput
          label={words.email}
          type="email"
          autoComplete="username"
          readOnly={!isSetup}
          variant={isSetup ? "default" : "filled"}
          {...form.getInputProps("email")}
        />
        {keepsPassword ? (
          <PasswordField
            label={t.password}
            description={t.hasAccount}
            {...form.getInputProps("password")}
          />
        ) : (
          <NewPasswordField
            label={link.has_account ? t.newPassword : t.password}
            {...form.getInputProps("password")}
          />
        )}
        <Button type="submit" loading={accept.isPending || accept.isSuccess}>
          {t.submit[link.kind]}
        </Button>
      </Stack>
    </form>
  );
}
