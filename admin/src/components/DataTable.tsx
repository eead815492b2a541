import { VisuallyHidden } from "@mantine/core";
import type { Key, ReactNode } from "react";
import classes from "./DataTable.module.css";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Buttons: kept at the row's end, with a header that only screen readers get. */
  actions?: boolean;
  hideOnPhone?: boolean;
}

interface Props<Row> {
  label: string;
  /** The first column names the row; put its link or button there. */
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row) => Key;
}

/** A dense table. On a phone each row becomes a small stack of labelled values. */
export function DataTable<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  return (
    <div className={classes.frame}>
      <table className={classes.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, actions }) => (
              <th key={header} scope="col">
                {actions ? <VisuallyHidden>{header}</VisuallyHidden> : header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {columns.map(({ header, cell, actions, hideOnPhone }, index) => (
                <td
                  key={header}
                  data-label={index === 0 || actions ? undefined : header}
                  data-actions={actions || undefined}
                  data-wide-only={hideOnPhone || undefined}
                >
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
