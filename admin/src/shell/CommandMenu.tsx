import "@mantine/spotlight/styles.css";

import { Spotlight, spotlight } from "@mantine/spotlight";
import { useNavigate, type NavigateOptions } from "@tanstack/react-router";
import { Building2, Search, Store, UserRound, type LucideIcon } from "lucide-react";
import { useEffect } from "react";
import { useMe, type Tenant } from "@/api/session";
import { useMessages } from "@/i18n";
import { messages } from "./messages";
import { allowedPages } from "./navigation";

/** Opens whenever `request` changes. */
export default function CommandMenu({ tenant, request }: { tenant?: Tenant; request: number }) {
  const t = useMessages(messages);
  const { user, tenants } = useMe();
  const navigate = useNavigate();
  useEffect(() => spotlight.open(), [request]);

  const action = (id: string, label: string, Icon: LucideIcon, target: NavigateOptions) => ({
    id,
    label,
    // Lets "variaveis" find "Variáveis".
    keywords: label.normalize("NFD").replace(/\p{Mark}/gu, ""),
    leftSection: <Icon size={17} />,
    onClick: () => void navigate(target),
  });

  const actions = [
    ...(tenant
      ? allowedPages(tenant).map(({ page, icon, to }) =>
          action(page, t.pages[page], icon, { to, params: { tenant: tenant.slug } }),
        )
      : []),
    action("account", t.account, UserRound, { to: "/account" }),
    ...(user.operator ? [action("operator", t.operator, Building2, { to: "/operator" })] : []),
    ...tenants.map(({ slug, name }) =>
      action(`tenant-${slug}`, name, Store, { to: "/t/$tenant", params: { tenant: slug } }),
    ),
  ];

  return (
    <Spotlight
      actions={actions}
      shortcut={null}
      limit={8}
      highlightQuery={false}
      nothingFound={t.nothingFound}
      attributes={{ content: { "aria-label": t.goTo } }}
      searchProps={{ placeholder: t.goTo, "aria-label": t.goTo, leftSection: <Search size={18} /> }}
    />
  );
}
