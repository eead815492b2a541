import { Card, Stack } from "@mantine/core";
import { Outlet } from "@tanstack/react-router";
import { Logo } from "@/components/Logo";
import { LanguageSwitch } from "./LanguageSwitch";

export function PublicLayout() {
  return (
    <Stack component="main" align="center" justify="center" gap="lg" mih="100dvh" p="md">
      <Logo />
      <Card w="100%" maw={420} padding="xl">
        <Outlet />
      </Card>
      <LanguageSwitch />
    </Stack>
  );
}
