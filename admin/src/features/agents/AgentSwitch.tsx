import { Switch } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { api } from "@/api/client";
import { useApiMutation } from "@/api/mutation";
import { useTenant } from "@/api/session";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { useAgentWrites, type AgentSummary } from "./queries";

export function AgentSwitch({ agent }: { agent: AgentSummary }) {
  const t = useMessages(messages);
  const { can } = useTenant();
  const { path, version, invalidate, keep } = useAgentWrites(agent);
  const flip = useApiMutation({
    mutationFn: (enabled: boolean) =>
      keep(
        api.PATCH("/api/tenants/{tenant}/agents/{agent}", {
          params: { path },
          body: { version, enabled },
        }),
      ),
    invalidate,
    onSuccess: ({ enabled }) =>
      notifications.show({ message: enabled ? t.switchedOn : t.switchedOff, role: "status" }),
  });
  const enabled = flip.isPending ? flip.variables : agent.enabled;

  return (
    <Switch
      label={enabled ? t.on : t.off}
      aria-label={t.switchLabel(agent.name)}
      checked={enabled}
      disabled={!can("settings_write")}
      onChange={() => {
        if (!flip.isPending) flip.mutate(!enabled);
      }}
    />
  );
}
