import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { Key, ReactNode } from "react";
import { DataTable, type Column } from "./DataTable";
import { LoadMore } from "./LoadMore";
import { QueryState } from "./states";

interface Props<Row> {
  label: string;
  list: UseInfiniteQueryResult<Row[]>;
  columns: Column<Row>[];
  rowKey: (row: Row) => Key;
  empty?: ReactNode;
}

/** A `useCursorList` as a table, with its states and its next page. */
export function ListTable<Row>({ list, empty, ...table }: Props<Row>) {
  return (
    <>
      <QueryState query={list} empty={empty}>
        {(rows) => <DataTable {...table} rows={rows} />}
      </QueryState>
      <LoadMore list={list} />
    </>
  );
}
