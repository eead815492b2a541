import { Checkbox, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { Dialog } from "@/components/Dialog";
import { DialogActions } from "@/components/DialogActions";
import { useRules } from "@/features/auth/rules";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { ShownOnce } from "./ShownOnce";

/** A key may have any permission but `team`. */
const scopes = ["inbox_read", "inbox_write", "settings_read", "settings_write"] as const;

export function KeyDialog({ onClose }: { onClose: () => void }) {
  const t = useMessages(messages);
  const { slug: tenant, key } = useTenant();
  const form = useForm({
    initialValues: { name: "", scopes: [] as Schemas["Permission"][] },
    validate: { name: useRules().required, scopes: isNotEmpty(t.pickScope) },
  });
  const create = useApiMutation({
    mutationFn: (body: typeof form.values) =>
      unwrap(api.POST("/api/tenants/{tenant}/keys", { params: { path: { tenant } }, body })),
    invalidate: [key("keys")],
    form,
  });

  return (
    <Dialog title={t.newKey} onClose={onClose}>
      {create.data ? (
        <ShownOnce label={t.key} value={create.data.secret} advice={t.keepKey} onDone={onClose} />
      ) : (
        <form onSubmit={form.onSubmit((values) => create.mutate(values))}>
          <Stack>
            <TextInput
              label={t.keyName}
              placeholder={t.keyNameExample}
              maxLength={80}
              data-autofocus
              {...form.getInputProps("name")}
            />
            <Checkbox.Group label={t.scopes} {...form.getInputProps("scopes")}>
              <Stack gap="xs" my={6}>
                {scopes.map((scope) => (
                  <Checkbox key={scope} value={scope} label={t.scopeNames[scope]} />
                ))}
              </Stack>
            </Checkbox.Group>
            <DialogActions submit={t.newKey} loading={create.isPending} onCancel={onClose} />
          </Stack>
        </form>
      )}
    </Dialog>
  );
}
