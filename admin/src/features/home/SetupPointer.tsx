import { Card, Group, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useTenant } from "@/api/session";
import { ButtonLink } from "@/components/links";
import { useMessages } from "@/i18n";
import { messages } from "./messages";

/** Shown until the business has a model, an agent and a channel. */
export function SetupPointer() {
  const t = useMessages(messages).setup;
  const { slug, key, can } = useTenant();
  const { data: next } = useQuery({
    queryKey: key("home", "next-step"),
    staleTime: 0,
    gcTime: 0,
    async queryFn({ signal }) {
      const path = { tenant: slug };
      const one = { params: { path, query: { limit: 1 } }, signal };
      const [models, agents, channels] = await Promise.all([
        unwrap(api.GET("/api/tenants/{tenant}/models", { params: { path }, signal })),
        unwrap(api.GET("/api/tenants/{tenant}/agents", one)),
        unwrap(api.GET("/api/tenants/{tenant}/channels", one)),
      ]);
      if (!models.tiers.default) return "model";
      if (agents.items.length === 0) return "agent";
      return channels.items.length === 0 ? "channel" : null;
    },
  });
  if (!next) return null;
  return (
    <Card bg="var(--mantine-color-brand-light)" withBorder={false}>
      <Group justify="space-between">
        <div>
          <Title order={2}>{t.title}</Title>
          <Text size="sm" mt={2}>
            {t.next[next]}
          </Text>
        </div>
        {can("settings_write") && (
          <ButtonLink to="/t/$tenant/start" params={{ tenant: slug }}>
            {t.action}
          </ButtonLink>
        )}
      </Group>
    </Card>
  );
}
