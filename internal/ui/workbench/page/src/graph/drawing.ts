// The graph that is on show. It follows the text, and keeps what the user has made of it.

import { useEffect, useRef, useState } from "preact/hooks";
import { Held } from "../common/held";
import { useJob } from "../common/job";
import type { Reading } from "../common/reading";
import { carried, type Shape } from "./carry";
import { type Edge, opening, useUnfolding } from "./unfolding";

/** What the user asks to see. Without an agent, it is the likeliest. */
export interface Request {
  agent?: string;
  quotient: string;
}

interface Drawn {
  /** Is the same for all graphs of one agent and quotient. */
  key: string;
  agent: string;
  reading: Reading;
}

export function useGraph(reading: Reading, request: Request, active: boolean) {
  const [drawn, setDrawn] = useState<Drawn>();
  // From is set if the user came to the state by taking a move.
  const [{ selected, from }, setSelection] = useState<{ selected: number; from?: number }>({ selected: 0 });
  const { unfolding, error, show, update, unfold, fold, walk } = useUnfolding();
  const job = useJob();
  const { run } = job;
  const last = useRef<{ reading?: Reading; request?: Request; agent?: string; key?: string; view?: Held<"graph"> }>({});

  // A new graph is carried over from the last that the user worked on. So a text that lacks some of it for a moment loses nothing.
  const shapes = useRef(new Map<string, Shape>());
  const workedOn = useRef<Held<"graph"> | undefined>(undefined);
  if (unfolding && drawn && unfolding.view === workedOn.current) shapes.current.set(drawn.key, { unfolding, selected });
  const byUser =
    <Argument>(act: (argument: Argument) => void) =>
    (argument: Argument) => {
      workedOn.current = unfolding?.view;
      act(argument);
    };

  // An edit that puts another agent first does not take away one that the user has worked on.
  const { processes = [] } = reading;
  const before = last.current.agent;
  const stays = before !== undefined && (!reading.valid || (processes.includes(before) && shapes.current.has(last.current.key ?? "")));
  const agent = request.agent ?? (stays && last.current.request?.agent === undefined ? before : processes[0]) ?? "";

  useEffect(() => {
    if (!active || (last.current.reading === reading && last.current.request === request)) return;
    const key = `${request.quotient} ${agent}`;
    if (key !== last.current.key) show(undefined);
    last.current = { ...last.current, reading, request, agent, key };
    run(async (watch) => {
      if (!agent || !reading.valid) return;
      const view = await Held.open("graph", { ...reading.model, agent, quotient: request.quotient }, watch, last.current.view);
      last.current.view = view;
      const [earlier, { initial }] = [shapes.current.get(key), view.opened];
      const shape = earlier
        ? await carried(earlier, view, watch)
        : { unfolding: await opening(view, new Map(), initial, watch), selected: initial };
      watch.signal?.throwIfAborted();
      show(shape.unfolding);
      setDrawn({ key, agent, reading });
      setSelection({ selected: shape.selected });
    });
  }, [active, reading, request, agent, run, show]);

  return {
    agent,
    job,
    error: job.error ?? error,
    shown: unfolding && drawn && { ...drawn, unfolding, selected, from },
    select: byUser((number: number) => setSelection((now) => (now.selected === number ? now : { selected: number }))),
    unfold: byUser(unfold),
    fold: byUser(fold),
    take: byUser((edge: Edge) => walk(edge, () => setSelection({ selected: edge.to, from: edge.from }))),
    restart: byUser((root: number) =>
      update(
        (u) => opening(u.view, u.known, root),
        () => setSelection({ selected: root }),
      ),
    ),
  };
}
