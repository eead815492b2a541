import { useInterval } from "@mantine/hooks";
import { useState } from "react";
import { useFormat, type Instant } from "@/i18n/format";

interface Props {
  at: Instant;
  as?: "relative" | "date" | "time" | "dateTime" | "precise";
}

/** A moment in the tenant's time zone, with the exact time on hover. */
export function Time({ at, as = "relative" }: Props) {
  const format = useFormat();
  return (
    <time dateTime={new Date(at).toISOString()} title={format.precise(at)}>
      {as === "relative" ? <Relative key={String(at)} at={at} /> : format[as](at)}
    </time>
  );
}

function Relative({ at }: { at: Instant }) {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 60_000, { autoInvoke: true });
  return useFormat().relative(at, now);
}
