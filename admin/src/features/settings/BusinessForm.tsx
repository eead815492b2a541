import {
  Alert,
  Button,
  Card,
  Fieldset,
  Group,
  NativeSelect,
  Select,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, unwrap } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { meQuery, useTenant, type Tenant } from "@/api/session";
import { useRules } from "@/features/auth/rules";
import { languages, useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";

/** The version travels with the values, so that a save is checked against what was being edited. */
const editable = ({ name, timezone, locale, version }: Tenant) => ({
  name,
  timezone,
  locale,
  version,
});

export function BusinessForm() {
  const t = useMessages(messages);
  const words = useMessages(common);
  const tenant = useTenant();
  const form = useForm({
    initialValues: editable(tenant),
    validate: { name: useRules().required },
  });

  function load(from: Tenant) {
    form.setInitialValues(editable(from));
    form.reset();
  }

  const save = useApiMutation({
    mutationFn: (body: typeof form.values) =>
      unwrap(
        api.PATCH("/api/tenants/{tenant}", { params: { path: { tenant: tenant.slug } }, body }),
      ),
    invalidate: [tenant.key("profile"), meQuery.queryKey],
    form,
    success: words.saved,
    onSuccess: load,
  });
  const zones = [...new Set([...Intl.supportedValuesOf("timeZone"), tenant.timezone])];

  return (
    <Card component="form" onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Fieldset variant="unstyled" disabled={!tenant.can("settings_write")}>
        <Stack>
          <TextInput label={t.name} maxLength={80} {...form.getInputProps("name")} />
          <Select
            label={t.timezone}
            description={t.timezoneHint}
            searchable
            allowDeselect={false}
            nothingFoundMessage={t.noTimezone}
            data={zones.map((value) => ({ value, label: value.replaceAll("_", " ") }))}
            {...form.getInputProps("timezone")}
          />
          <NativeSelect
            label={t.locale}
            description={t.localeHint}
            data={languages}
            {...form.getInputProps("locale")}
          />
          {tenant.version > form.values.version && !save.isPending && (
            <Alert color="yellow">
              <Text size="sm" mb="xs">
                {t.conflict}
              </Text>
              <Button variant="default" size="xs" onClick={() => load(tenant)}>
                {t.reload}
              </Button>
            </Alert>
          )}
          {tenant.can("settings_write") && (
            <Group>
              <Button type="submit" loading={save.isPending} disabled={!form.isDirty()}>
                {words.save}
              </Button>
            </Group>
          )}
        </Stack>
      </Fieldset>
    </Card>
  );
}
