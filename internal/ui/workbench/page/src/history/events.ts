// The events of a history that are near the view. They are fetched a page at a time.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { LindaEvent } from "../common/api";
import type { Held } from "../common/held";
import { useJob } from "../common/job";

/** The server's. */
const pageSize = 200;
const pageOf = (index: number) => Math.floor(index / pageSize);
/** So many rows beyond the view are fetched, so that steady scrolling meets no gap. */
const ahead = 60;

export function useEvents(view: Held<"history">) {
  const [pages, setPages] = useState(new Map<number, LindaEvent[]>());
  const known = useRef(pages);
  known.current = pages;
  const [firstPage, setFirstPage] = useState(0);
  const [lastPage, setLastPage] = useState(0);
  const { run, error } = useJob();
  useEffect(
    () =>
      run(async (watch) => {
        const wanted = Array.from({ length: lastPage - firstPage + 1 }, (_, i) => firstPage + i);
        const fetch = async (page: number) => known.current.get(page) ?? view.ask("events", { at: page * pageSize }, watch);
        const fetched = await Promise.all(wanted.map(async (page) => [page, await fetch(page)] as const));
        watch.signal?.throwIfAborted();
        setPages(new Map(fetched));
      }),
    [view, firstPage, lastPage, run],
  );
  /** Takes the rows that are drawn: those from first, and before end. */
  const show = useCallback(
    (first: number, end: number) => {
      setFirstPage(pageOf(Math.max(0, first - ahead)));
      setLastPage(pageOf(Math.min(Math.max(first, end) + ahead, view.opened.events - 1)));
    },
    [view],
  );
  return { at: (index: number) => pages.get(pageOf(index))?.[index % pageSize], show, error };
}
