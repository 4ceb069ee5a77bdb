// The part of a graph that is on show: some root states, and what the user has unfolded from them.

import { useCallback, useRef, useState } from "preact/hooks";
import type { State, Step, Watch } from "../common/api";
import type { Held } from "../common/held";
import { isShort } from "./naming";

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
  /** More edges that are shown if their state is, such as the moves that the user took. */
  walked?: Edge[];
  /** What some steps change, by their two states. */
  changes?: Map<string, string[]>;
  /** Why the last change is not all that the user asked for. */
  remark?: string;
}

/** What one click shows of a state, the most that opens by itself, and the most that can be laid out quickly. */
const perClick = 24;
const atFirst = { states: 16, edges: 32 };
const atMost = { states: 250, edges: 500 };
/** A full picture still has this much room for the moves that the user takes. */
const byMoves = { states: 300, edges: 600 };
/** The most states that one call asks for. */
const perCall = 250;

const full = "The picture is full, so this state is not unfolded. Fold others to make room.";

export const edgeKey = ({ from, to, step }: Edge) => `${from} ${to} ${step.label}`;

/** Gives a state's transitions. Moves with the same label and target are one. */
export function edgesOf(state?: State): Edge[] {
  const edges = (state?.moves ?? []).flatMap((move) => (state && !move.fault ? { from: state.number, to: move.to, step: move } : []));
  return [...new Map(edges.map((edge) => [edgeKey(edge), edge])).values()];
}

export function visible({ known, roots, pinned, opened, walked = [] }: Unfolding) {
  const states = new Set(roots);
  const edges = new Map(pinned.map((edge) => [edgeKey(edge), edge]));
  const walkedFrom = Map.groupBy(walked, ({ from }) => from);
  for (const number of states) {
    for (const edge of [...edgesOf(known.get(number)).slice(0, opened.get(number) ?? 0), ...(walkedFrom.get(number) ?? [])]) {
      states.add(edge.to);
      if (!edges.has(edgeKey(edge))) edges.set(edgeKey(edge), edge);
    }
  }
  // The first edge into each state from another.
  const entries = new Map<number, [number, number]>();
  for (const { from, to } of edges.values()) if (from !== to && !entries.has(to)) entries.set(to, [from, to]);
  return { states: [...states], edges: [...edges.values()], entries };
}

export function within(u: Unfolding, most = atMost) {
  const { states, edges } = visible(u);
  return states.length <= most.states && edges.length <= most.edges;
}

/** Whether a state has transitions on show that folding it would hide. */
export function isFoldable({ known, opened, walked }: Unfolding, number: number) {
  return Boolean((opened.get(number) && edgesOf(known.get(number)).length) || walked?.some(({ from }) => from === number));
}

/** Asks for those of some states that are not known yet. */
export async function learn({ view, known }: Pick<Unfolding, "view" | "known">, numbers: number[], watch?: Watch) {
  const unknown = [...new Set(numbers)].filter((number) => !known.has(number));
  for (let first = 0; first < unknown.length; first += perCall) {
    for (const state of await view.ask("states", { states: unknown.slice(first, first + perCall) }, watch)) known.set(state.number, state);
  }
}

async function learnVisible(u: Unfolding, watch?: Watch) {
  while (visible(u).states.some((number) => !u.known.has(number))) await learn(u, visible(u).states, watch);
}

/** Asks for the states on show, and for what leads to those that are too long to go by their expressions. */
export async function fetched(u: Unfolding, watch?: Watch): Promise<Unfolding> {
  await learnVisible(u, watch);
  const changes = u.changes ?? new Map<string, string[]>();
  const steps = [...visible(u).entries.values()].filter(
    (step) => !changes.has(step.join(" ")) && !isShort(u.known.get(step[1])?.text ?? ""),
  );
  const answers = steps.length > 0 ? await u.view.ask("changes", { steps }, watch) : [];
  for (const [i, step] of steps.entries()) changes.set(step.join(" "), answers[i] ?? []);
  return { ...u, changes };
}

/** Unfolds states breadth-first while the picture stays small, except for some that are to stay as they are. */
export async function grown(start: Unfolding, settled: Set<number>, watch?: Watch) {
  for (let u = start; ; ) {
    await learnVisible(u, watch);
    const next = visible(u).states.find((number) => !u.opened.has(number) && !settled.has(number));
    if (next === undefined) return fetched(u, watch);
    const larger = { ...u, opened: new Map(u.opened).set(next, perClick) };
    if (!within(larger, atFirst)) return fetched(u, watch);
    u = larger;
  }
}

/** Starts a picture from a state. */
export function opening(view: Held<"graph">, known: Map<number, State>, root: number, watch?: Watch) {
  return grown({ view, known, roots: [root], pinned: [], opened: new Map([[root, perClick]]) }, new Set(), watch);
}

/** Gives the unfolding with more of a state's transitions. */
function unfolded(u: Unfolding, number: number): Unfolding {
  const shown = u.opened.get(number) ?? 0;
  return shown >= edgesOf(u.known.get(number)).length ? u : { ...u, opened: new Map(u.opened).set(number, shown + perClick) };
}

/** Draws a move that the user takes, and as much as fits of where it leads. */
async function walked(u: Unfolding, edge: Edge): Promise<Unfolding> {
  await learn(u, [edge.to]);
  const drawn = { ...u, walked: [...(u.walked ?? []).filter((other) => edgeKey(other) !== edgeKey(edge)), edge] };
  const wider = u.opened.get(edge.to) ? drawn : unfolded(drawn, edge.to);
  if (within(wider)) return wider;
  if (within(drawn, byMoves)) return { ...drawn, remark: full };
  const anew = { view: u.view, known: u.known, roots: [edge.from], pinned: [], opened: new Map<number, number>(), walked: [edge] };
  return { ...unfolded(anew, edge.to), remark: "The picture was full, so it starts again from the state before this move." };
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

  /** Makes changes one after another, and drops one whose graph has been replaced meanwhile. Done runs as a change is shown. */
  const update = useCallback(
    (change: (u: Unfolding) => Unfolding | Promise<Unfolding>, done?: () => void) => {
      const view = latest.current?.view;
      const apply = async () => {
        const before = latest.current;
        if (!before || before.view !== view) return;
        const after = await fetched(await change({ ...before, remark: undefined }));
        if (latest.current !== before) return;
        show(after);
        done?.();
      };
      queue.current = queue.current.then(apply).catch((failure: Error) => {
        if (latest.current?.view === view) setError(failure.message);
      });
    },
    [show],
  );

  const unfold = (number: number) =>
    update((u) => {
      const wider = unfolded(u, number);
      return wider === u || within(wider) ? wider : { ...u, remark: full };
    });
  const fold = (number: number) =>
    update((u) => ({ ...u, opened: new Map(u.opened).set(number, 0), walked: u.walked?.filter(({ from }) => from !== number) }));
  const walk = (edge: Edge, done: () => void) => update((u) => walked(u, edge), done);

  return { unfolding, error, show, update, unfold, fold, walk };
}
