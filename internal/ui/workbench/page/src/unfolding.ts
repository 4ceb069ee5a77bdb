// The part of a graph that is on show: some root states, and what the user has unfolded from them.

import { useCallback, useRef, useState } from "preact/hooks";
import type { State, Step, Watch } from "./api";
import type { Held } from "./held";

export interface Edge {
  from: number;
  to: number;
  step: Step;
}

export interface Unfolding {
  view: Held<"graph">;
  known: Map<number, State>;
  roots: number[];
  /** Edges that are always shown, as those of a trace. */
  pinned: Edge[];
  /** How many transitions of each state are shown. */
  opened: Map<number, number>;
}

/** What one click shows of a state, the most that opens by itself, and the most that can be laid out quickly. */
const perClick = 24;
const atFirst = { states: 16, edges: 32 };
const atMost = { states: 250, edges: 500 };

export const edgeKey = ({ from, to, step }: Edge) => `${from} ${to} ${step.label}`;

/** Gives a state's transitions. Moves with the same label and target are one. */
export function edgesOf(state?: State): Edge[] {
  const edges = (state?.moves ?? []).flatMap((move) => (state && !move.fault ? { from: state.number, to: move.to, step: move } : []));
  return [...new Map(edges.map((edge) => [edgeKey(edge), edge])).values()];
}

export function visible({ known, roots, pinned, opened }: Unfolding) {
  const states = new Set(roots);
  const edges = new Map(pinned.map((edge) => [edgeKey(edge), edge]));
  for (const number of states) {
    for (const edge of edgesOf(known.get(number)).slice(0, opened.get(number) ?? 0)) {
      states.add(edge.to);
      if (!edges.has(edgeKey(edge))) edges.set(edgeKey(edge), edge);
    }
  }
  return { states: [...states], edges: [...edges.values()] };
}

function within(u: Unfolding, most: typeof atMost) {
  const { states, edges } = visible(u);
  return states.length <= most.states && edges.length <= most.edges;
}

/** Asks for the states on show that are not known yet. */
export async function fetched(u: Unfolding, watch?: Watch): Promise<Unfolding> {
  for (;;) {
    const states = visible(u).states.filter((number) => !u.known.has(number));
    if (states.length === 0) return u;
    for (const state of await u.view.ask("states", { states }, watch)) u.known.set(state.number, state);
  }
}

/** Unfolds from a state, breadth-first, while the picture stays small. */
export async function opening(view: Held<"graph">, known: Map<number, State>, root: number, watch?: Watch) {
  let u = await fetched({ view, known, roots: [root], pinned: [], opened: new Map([[root, perClick]]) }, watch);
  for (;;) {
    const next = visible(u).states.find((number) => !u.opened.has(number));
    if (next === undefined) return u;
    const larger = { ...u, opened: new Map(u.opened).set(next, perClick) };
    if (!within(larger, atFirst)) return u;
    u = await fetched(larger, watch);
  }
}

export function useUnfolding() {
  const [unfolding, setUnfolding] = useState<Unfolding>();
  const [error, setError] = useState<string>();
  const latest = useRef<Unfolding | undefined>(undefined);
  const queue = useRef(Promise.resolve());

  const show = useCallback((u?: Unfolding) => {
    latest.current = u;
    setUnfolding(u);
    setError(undefined);
  }, []);

  /** Makes changes one after another, and drops one whose graph has been replaced meanwhile. */
  const update = useCallback(
    (change: (u: Unfolding) => Unfolding | Promise<Unfolding>) => {
      const apply = async () => {
        const before = latest.current;
        if (!before) return;
        const after = await change(before);
        if (!within(after, atMost)) throw new Error("The picture is full. Fold some states, or start it from another.");
        await fetched(after);
        if (latest.current === before) show(after);
      };
      queue.current = queue.current.then(apply).catch((failure: Error) => setError(failure.message));
    },
    [show],
  );

  /** Shows more of a state's transitions. */
  const unfold = (number: number) =>
    update((u) => {
      const shown = u.opened.get(number) ?? 0;
      return shown >= edgesOf(u.known.get(number)).length ? u : { ...u, opened: new Map(u.opened).set(number, shown + perClick) };
    });
  const fold = (number: number) => update((u) => ({ ...u, opened: new Map(u.opened).set(number, 0) }));

  return { unfolding, error, show, update, unfold, fold };
}
