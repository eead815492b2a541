import { MantineThemeProvider } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";

/** Names the close button of every dialog, drawer and notification for screen readers. */
export function CloseLabels({ children }: { children: ReactNode }) {
  const { close } = useMessages(common);
  const theme = useMemo(
    () => ({ components: { CloseButton: { defaultProps: { "aria-label": close } } } }),
    [close],
  );
  return <MantineThemeProvider theme={theme}>{children}</MantineThemeProvider>;
}
