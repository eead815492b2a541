import { ActionIcon, Burger, Drawer, Group } from "@mantine/core";
import { useDisclosure, useHotkeys } from "@mantine/hooks";
import { useMatches, useRouter } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { lazy, Suspense, useEffect, useState, type ReactNode } from "react";
import type { Tenant } from "@/api/session";
import { Logo } from "@/components/Logo";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import classes from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

const CommandMenu = lazy(() => import("./CommandMenu"));

interface Props {
  tenant?: Tenant;
  banners?: ReactNode;
  children: ReactNode;
}

export function Shell({ tenant, banners, children }: Props) {
  const t = useMessages(messages);
  const router = useRouter();
  const fill = useMatches({ select: (matches) => matches.at(-1)?.staticData.fill });
  const [drawerOpened, { open: openDrawer, close: closeDrawer }] = useDisclosure();
  useEffect(() => router.subscribe("onBeforeNavigate", closeDrawer), [router, closeDrawer]);

  // The command menu's code loads on the first request for it.
  const [commandRequests, setCommandRequests] = useState(0);
  const openCommands = () => setCommandRequests((count) => count + 1);
  useHotkeys([["mod+K", openCommands]], []);

  return (
    <div className={classes.shell} data-fill={fill}>
      <a href="#content" className={classes.skip}>
        {t.skip}
      </a>
      <nav className={classes.topBar} aria-label={t.menu}>
        <Burger size="sm" aria-label={t.menu} aria-expanded={drawerOpened} onClick={openDrawer} />
        <Logo />
        <ActionIcon
          variant="subtle"
          color="gray"
          size="lg"
          ml="auto"
          aria-label={t.goTo}
          onClick={openCommands}
        >
          <Search size={18} />
        </ActionIcon>
      </nav>
      <aside className={classes.sidebar} aria-label={t.menu}>
        <Group px={8} py={6}>
          <Logo />
        </Group>
        <Sidebar tenant={tenant} onSearch={openCommands} />
      </aside>
      <Drawer
        opened={drawerOpened}
        onClose={closeDrawer}
        size={300}
        title={<Logo />}
        classNames={{ body: classes.drawer }}
      >
        <Sidebar tenant={tenant} />
      </Drawer>
      <main id="content" tabIndex={-1} className={classes.main}>
        {banners}
        <div className={classes.page}>{children}</div>
      </main>
      <Suspense>
        {commandRequests > 0 && <CommandMenu tenant={tenant} request={commandRequests} />}
      </Suspense>
    </div>
  );
}
