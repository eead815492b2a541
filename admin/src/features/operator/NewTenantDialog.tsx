import { NativeSelect, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { Dialog } from "@/components/Dialog";
import { DialogActions } from "@/components/DialogActions";
import { useRules } from "@/features/auth/rules";
import { messages as settingsMessages } from "@/features/settings/messages";
import { starterMessages } from "@/features/start/starterMessages";
import { languages, useLanguage, useMessages } from "@/i18n";
import { messages } from "./messages";
import { tenantsKey, useTemplates } from "./queries";

interface Props {
  onCreated: (tenant: Schemas["TenantSummary"]) => void;
  onClose: () => void;
}

export function NewTenantDialog({ onCreated, onClose }: Props) {
  const t = useMessages(messages);
  const settings = useMessages(settingsMessages);
  const { kinds } = useMessages(starterMessages);
  const saved = useTemplates().data ?? [];
  const form = useForm({
    initialValues: { name: "", template: "", locale: useLanguage() },
    validate: { name: useRules().required },
  });
  const create = useApiMutation({
    mutationFn: ({ template, ...profile }: typeof form.values) =>
      unwrap(api.POST("/api/tenants", { body: { ...profile, template: template || undefined } })),
    invalidate: [tenantsKey],
    form,
    onSuccess: onCreated,
  });
  const groups = [
    {
      group: t.starters,
      items: Object.entries(kinds).map(([value, { label }]) => ({ value, label })),
    },
    { group: t.savedTemplates, items: saved.map(({ id, name }) => ({ value: id, label: name })) },
  ];

  return (
    <Dialog title={t.newTenant} onClose={onClose}>
      <form onSubmit={form.onSubmit((values) => create.mutate(values))}>
        <Stack>
          <TextInput
            label={t.businessName}
            placeholder={t.businessExample}
            maxLength={80}
            data-autofocus
            {...form.getInputProps("name")}
          />
          <NativeSelect
            label={t.startFrom}
            description={t.startFromHint}
            data={[
              { value: "", label: t.blank },
              ...groups.filter(({ items }) => items.length > 0),
            ]}
            {...form.getInputProps("template")}
          />
          <NativeSelect
            label={settings.locale}
            data={languages}
            {...form.getInputProps("locale")}
          />
          <DialogActions submit={t.createTenant} loading={create.isPending} onCancel={onClose} />
        </Stack>
      </form>
    </Dialog>
  );
}
