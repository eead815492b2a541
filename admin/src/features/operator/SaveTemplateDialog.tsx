import { Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { Dialog } from "@/components/Dialog";
import { DialogActions } from "@/components/DialogActions";
import { useRules } from "@/features/auth/rules";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { templatesKey } from "./queries";

export function SaveTemplateDialog({
  tenant,
  onClose,
}: {
  tenant: Schemas["TenantSummary"];
  onClose: () => void;
}) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const form = useForm({
    initialValues: { name: tenant.name },
    validate: { name: useRules().required },
  });
  const save = useApiMutation({
    mutationFn: (name: string) =>
      api.POST("/api/templates", { body: { name, from_tenant: tenant.slug } }),
    invalidate: [templatesKey],
    form,
    success: t.templateSaved,
    onSuccess: onClose,
  });
  return (
    <Dialog title={t.saveTemplate} onClose={onClose}>
      <form onSubmit={form.onSubmit(({ name }) => save.mutate(name))}>
        <Stack>
          <Text size="sm">{t.saveTemplateHint(tenant.name)}</Text>
          <TextInput
            label={t.templateName}
            maxLength={80}
            data-autofocus
            {...form.getInputProps("name")}
          />
          <DialogActions submit={words.save} loading={save.isPending} onCancel={onClose} />
        </Stack>
      </form>
    </Dialog>
  );
}
