import { ActionIcon, Alert, Menu, Modal, Stack } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Dialog } from "@/components/Dialog";
import { DialogActions } from "@/components/DialogActions";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { grantableBy, RoleChoice } from "./RoleChoice";
import { OneTimeLink } from "./ShownOnce";

const manages = (role: Schemas["Role"]) => role === "owner" || role === "admin";

export function MemberMenu({ member }: { member: Schemas["Member"] }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const tenant = useTenant();
  const [dialog, setDialog] = useState<"role" | "remove">();
  const [role, setRole] = useState(member.role);
  const close = () => setDialog(undefined);

  const params = { path: { tenant: tenant.slug, user: member.id } };
  const change = { invalidate: [tenant.key("members"), tenant.key("assignees")], onSuccess: close };
  const saveRole = useApiMutation({
    ...change,
    mutationFn: () =>
      api.PATCH("/api/tenants/{tenant}/members/{user}", {
        params,
        body: { role, version: member.version },
      }),
  });
  const remove = useApiMutation({
    ...change,
    mutationFn: () => api.DELETE("/api/tenants/{tenant}/members/{user}", { params }),
  });
  const resetLink = useApiMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/tenants/{tenant}/members/{user}/reset-link", { params })),
    errors: { forbidden: t.resetForbidden },
  });

  return (
    <>
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t.actionsFor(member.name)}
            loading={resetLink.isPending}
          >
            <Ellipsis size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            onClick={() => {
              setRole(member.role);
              setDialog("role");
            }}
          >
            {t.changeRole}
          </Menu.Item>
          <Menu.Item onClick={() => resetLink.mutate()}>{t.resetLink}</Menu.Item>
          <Menu.Item color="red" onClick={() => setDialog("remove")}>
            {t.removeMember}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === "role"} title={t.roleOf(member.name)} onClose={close}>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            saveRole.mutate();
          }}
        >
          <Stack>
            <RoleChoice roles={grantableBy(tenant.role)} value={role} onChange={setRole} />
            {manages(member.role) && !manages(role) && <Alert color="yellow">{t.losesKeys}</Alert>}
            <DialogActions submit={words.save} loading={saveRole.isPending} onCancel={close} />
          </Stack>
        </form>
      </Modal>
      {resetLink.data && (
        <Dialog title={t.resetTitle(member.name)} onClose={resetLink.reset}>
          <OneTimeLink link={resetLink.data} email={member.email} onDone={resetLink.reset} />
        </Dialog>
      )}
      <ConfirmDialog
        danger
        opened={dialog === "remove"}
        title={t.removeQuestion(member.name)}
        confirmLabel={words.remove}
        loading={remove.isPending}
        onConfirm={remove.mutate}
        onClose={close}
      >
        {t.removeHint} {manages(member.role) && t.losesKeys}
      </ConfirmDialog>
    </>
  );
}
