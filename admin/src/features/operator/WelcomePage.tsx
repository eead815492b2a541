import { Button, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Navigate, useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { meQuery, useMe } from "@/api/session";
import { TextLink } from "@/components/links";
import { PageHeader } from "@/components/PageHeader";
import { useRules } from "@/features/auth/rules";
import { useLanguage, useMessages } from "@/i18n";
import { messages } from "./messages";
import { demoTenant, tenantsKey, useTenants } from "./queries";

/** Takes a first operator from their new account to their own business's first steps. */
export function WelcomePage() {
  const t = useMessages(messages);
  const locale = useLanguage();
  const navigate = useNavigate();
  const { user } = useMe();
  const hasDemo = useTenants().data?.some(({ slug }) => slug === demoTenant);
  const form = useForm({ initialValues: { name: "" }, validate: { name: useRules().required } });
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
  const create = useApiMutation({
    mutationFn: (name: string) =>
      unwrap(api.POST("/api/tenants", { body: { name, locale, timezone, join: true } })),
    invalidate: [meQuery.queryKey, tenantsKey],
    form,
    onSuccess: ({ slug }) =>
      navigate({ to: "/t/$tenant/start", params: { tenant: slug }, replace: true }),
  });
  if (!user.operator) return <Navigate to="/" replace />;

  return (
    <form onSubmit={form.onSubmit(({ name }) => create.mutate(name))}>
      <PageHeader title={t.welcome} description={t.welcomeHint} />
      <Stack>
        <TextInput
          label={t.businessName}
          placeholder={t.businessExample}
          autoComplete="organization"
          maxLength={80}
          {...form.getInputProps("name")}
        />
        <Button type="submit" loading={create.isPending}>
          {t.begin}
        </Button>
        <Stack gap="xs" align="center" mt="xs">
          {hasDemo && (
            <TextLink
              to="/t/$tenant/playground"
              params={{ tenant: demoTenant }}
              preload={false}
              size="sm"
            >
              {t.seeDemo}
            </TextLink>
          )}
          <TextLink to="/operator" size="sm">
            {t.agency}
          </TextLink>
        </Stack>
      </Stack>
    </form>
  );
}
