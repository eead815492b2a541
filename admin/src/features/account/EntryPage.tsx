import { Avatar, Box, Card, Group, SimpleGrid, Text } from "@mantine/core";
import { Link, Navigate } from "@tanstack/react-router";
import { Store } from "lucide-react";
import { useMe } from "@/api/session";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, QueryState } from "@/components/states";
import { demoTenant, useTenants } from "@/features/operator/queries";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { lastTenantKey } from "@/shell/layouts";
import { messages as shellMessages } from "@/shell/messages";
import { messages } from "./messages";

/** Opens the tenant that was last used, or the only one. Otherwise it asks. */
export function EntryPage() {
  const t = useMessages(messages);
  const shell = useMessages(shellMessages);
  const { roles } = useMessages(common);
  const { user, tenants } = useMe();
  const obvious =
    tenants.length === 1
      ? tenants[0]
      : tenants.find(({ slug }) => slug === localStorage.getItem(lastTenantKey));

  if (obvious) return <Navigate to="/t/$tenant" params={{ tenant: obvious.slug }} replace />;
  if (tenants.length === 0) {
    if (user.operator) return <OperatorEntry />;
    return (
      <EmptyState
        order={1}
        icon={Store}
        title={shell.noBusiness}
        description={shell.noBusinessHint}
      />
    );
  }
  return (
    <>
      <PageHeader title={t.pick} description={t.pickHint} />
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {tenants.map(({ slug, name, role }) => (
          <Card
            key={slug}
            padding="md"
            renderRoot={(props) => (
              <Link to="/t/$tenant" params={{ tenant: slug }} preload={false} {...props} />
            )}
          >
            <Group wrap="nowrap" gap="sm">
              <Avatar name={name} color="yellow" radius="md" aria-hidden />
              <Box miw={0}>
                <Text fw={600} truncate>
                  {name}
                </Text>
                <Text size="sm" c="dimmed">
                  {roles[role]}
                </Text>
              </Box>
            </Group>
          </Card>
        ))}
      </SimpleGrid>
    </>
  );
}

function OperatorEntry() {
  return (
    <QueryState query={useTenants()}>
      {(all) => (
        <Navigate
          to={all.every(({ slug }) => slug === demoTenant) ? "/welcome" : "/operator"}
          replace
        />
      )}
    </QueryState>
  );
}
