import { Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { Dialog } from "@/components/Dialog";
import { DialogActions } from "@/components/DialogActions";
import { useRules } from "@/features/auth/rules";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { RoleChoice } from "./RoleChoice";
import { OneTimeLink } from "./ShownOnce";

interface Props {
  tenant: Schemas["TenantSummary"];
  roles: Schemas["Role"][];
  suggested: Schemas["Role"];
  onClose: () => void;
}

export function InviteDialog({ tenant, roles, suggested, onClose }: Props) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const form = useForm({
    initialValues: { email: "", role: suggested },
    validate: { email: useRules().email },
  });
  const invite = useApiMutation({
    mutationFn: (body: typeof form.values) =>
      unwrap(
        api.POST("/api/tenants/{tenant}/invitations", {
          params: { path: { tenant: tenant.slug } },
          body,
        }),
      ),
    invalidate: [["tenant", tenant.slug, "invitations"]],
    form,
    errors: { taken: t.alreadyMember },
  });

  return (
    <Dialog title={t.inviteTitle(tenant.name)} onClose={onClose}>
      {invite.isSuccess ? (
        <OneTimeLink link={invite.data} email={invite.variables.email} onDone={onClose} />
      ) : (
        <form noValidate onSubmit={form.onSubmit((values) => invite.mutate(values))}>
          <Stack>
            <TextInput
              label={words.email}
              type="email"
              autoComplete="off"
              data-autofocus
              {...form.getInputProps("email")}
            />
            <RoleChoice
              roles={roles}
              value={form.values.role}
              onChange={(role) => form.setFieldValue("role", role)}
            />
            <DialogActions
              submit={t.createInvitation}
              loading={invite.isPending}
              onCancel={onClose}
            />
          </Stack>
        </form>
      )}
    </Dialog>
  );
}
