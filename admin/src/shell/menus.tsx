import { Avatar, Box, Menu, Text, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import { Building2, Check, ChevronsUpDown, LogOut, UserRound } from "lucide-react";
import { useMe, useSignOut, type Tenant } from "@/api/session";
import { MenuLink } from "@/components/links";
import { languages, setLanguage, useLanguage, useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import classes from "./Sidebar.module.css";

export function TenantSwitcher({ tenant }: { tenant: Tenant }) {
  const t = useMessages(messages);
  const { roles } = useMessages(common);
  const { user, tenants } = useMe();
  const role = tenants.find(({ slug }) => slug === tenant.slug)?.role;
  return (
    <Menu withinPortal={false} width="target" shadow="md">
      <Menu.Target>
        <UnstyledButton className={classes.row} data-outlined>
          <Identity name={tenant.name} detail={role ? roles[role] : t.asOperator} color="yellow" />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
        <Menu.Label>{t.businesses}</Menu.Label>
        {tenants.map(({ slug, name }) => (
          <MenuLink
            key={slug}
            to="/t/$tenant"
            params={{ tenant: slug }}
            preload={false}
            rightSection={slug === tenant.slug && <Check size={15} />}
          >
            {name}
          </MenuLink>
        ))}
        {user.operator && (
          <>
            <Menu.Divider />
            <MenuLink to="/operator" leftSection={<Building2 size={15} />}>
              {t.operator}
            </MenuLink>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

export function UserMenu() {
  const t = useMessages(messages);
  const { user } = useMe();
  const language = useLanguage();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const signOut = useSignOut();
  return (
    <Menu withinPortal={false} width="target" position="top" shadow="md">
      <Menu.Target>
        <UnstyledButton className={classes.row}>
          <Identity name={user.name} detail={user.email} color="brand" />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t.language}</Menu.Label>
        {languages.map(({ value, label }) => (
          <Choice
            key={value}
            label={label}
            chosen={value === language}
            onChoose={() => setLanguage(value)}
          />
        ))}
        <Menu.Label>{t.appearance}</Menu.Label>
        {(["auto", "light", "dark"] as const).map((scheme) => (
          <Choice
            key={scheme}
            label={t.schemes[scheme]}
            chosen={scheme === colorScheme}
            onChoose={() => setColorScheme(scheme)}
          />
        ))}
        <Menu.Divider />
        <MenuLink to="/account" leftSection={<UserRound size={15} />}>
          {t.account}
        </MenuLink>
        <Menu.Item leftSection={<LogOut size={15} />} onClick={() => signOut.mutate()}>
          {t.signOut}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

function Choice({
  label,
  chosen,
  onChoose,
}: {
  label: string;
  chosen: boolean;
  onChoose: () => void;
}) {
  return (
    <Menu.Item
      aria-current={chosen}
      rightSection={chosen && <Check size={15} />}
      onClick={onChoose}
    >
      {label}
    </Menu.Item>
  );
}

function Identity({ name, detail, color }: { name: string; detail: string; color: string }) {
  return (
    <>
      <Avatar name={name} color={color} size={30} radius="md" aria-hidden />
      <Box flex={1} miw={0} py={2}>
        <Text size="sm" fw={600} truncate>
          {name}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {detail}
        </Text>
      </Box>
      <ChevronsUpDown size={15} />
    </>
  );
}
