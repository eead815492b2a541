import { Card, Title } from "@mantine/core";
import { useState } from "react";
import { useLanguage, useMessages } from "@/i18n";
import classes from "./BarChart.module.css";
import { messages } from "./messages";

interface Props {
  title: string;
  /** Calendar days, such as `2027-01-31`. */
  dates: string[];
  /** One value a day; null where there was nothing to measure. */
  series: { label: string; color: string; values: (number | null)[] }[];
  formatValue: (value: number) => string;
}

/** Daily bars. The same figures are in a table, for keyboards and screen readers. */
export function BarChart({ title, dates, series, formatValue }: Props) {
  const t = useMessages(messages);
  const [pointed, setPointed] = useState<number>();
  // A calendar day parses as midnight in UTC, and would slip back a day in the tenant's zone.
  const dayFormat = new Intl.DateTimeFormat(useLanguage(), {
    day: "numeric",
    month: "short",
    timeZone: "UTC",
  });
  const days = dates.map((date) => dayFormat.format(new Date(date)));
  const top = axisTop(Math.max(...series.flatMap(({ values }) => values.map((v) => v ?? 0))));
  const text = (value: number | null | undefined) => (value == null ? "—" : formatValue(value));
  const slot = 100 / days.length;
  const width = (0.7 * slot) / series.length;

  return (
    <Card className={classes.chart}>
      <div className={classes.head}>
        <Title order={3}>{title}</Title>
        <div className={classes.legend} aria-hidden>
          {pointed !== undefined && days[pointed]}
          {series.map(({ label, color, values }) => (
            <span key={label}>
              {series.length > 1 && (
                <>
                  <i style={{ background: color }} /> {label}
                </>
              )}
              {pointed !== undefined && <b>{text(values[pointed])}</b>}
            </span>
          ))}
        </div>
      </div>
      <div className={classes.plot}>
        <div className={classes.values} aria-hidden>
          {[top, top / 2, 0].map((tick) => (
            <span key={tick}>{formatValue(tick)}</span>
          ))}
        </div>
        <svg
          role="img"
          aria-label={t.chartOf(title)}
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          onPointerLeave={(event) => event.pointerType === "mouse" && setPointed(undefined)}
        >
          <path className={classes.grid} d="M0 0H100M0 50H100M0 100H100" />
          {days.map((day, index) => (
            <g key={day} onPointerEnter={() => setPointed(index)}>
              <rect className={classes.slot} x={index * slot} width={slot} height={100} />
              {series.map(({ label, color, values }, place) => {
                const height = (100 * (values[index] ?? 0)) / top;
                const x = (index + 0.15) * slot + place * width;
                return <rect key={label} {...{ x, width, height }} y={100 - height} fill={color} />;
              })}
            </g>
          ))}
        </svg>
        <div className={classes.days} aria-hidden>
          <span>{days[0]}</span>
          <span>{days.at(-1)}</span>
        </div>
      </div>
      <details>
        <summary>{t.asTable}</summary>
        <table aria-label={title}>
          <thead>
            <tr>
              {[t.day, ...series.map(({ label }) => label)].map((header) => (
                <th key={header} scope="col">
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {days.map((day, index) => (
              <tr key={day}>
                <th scope="row">{day}</th>
                {series.map(({ label, values }) => (
                  <td key={label}>{text(values[index])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </Card>
  );
}

/** A round number at or above `most`, whose half is a whole number too. */
function axisTop(most: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  return Math.max(1, Math.ceil(most / step)) * step;
}
