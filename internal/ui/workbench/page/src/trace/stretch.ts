// The graph of a trace. A picture cannot hold a long one, so it shows the stretch that the current stop is in.

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Watch } from "../common/api";
import { useJob } from "../common/job";
import { fetched, type Unfolding, useUnfolding } from "../graph/unfolding";
import { blamesDeadlock, edgesBetween, lastStop, type Path, stateAt, takenAt } from "./path";

/** The most steps of a stretch. The picture has room for some more states, which the user may unfold. */
const longest = 200;

/** The most states whose text one call gives. */
const mostTexts = 1000;

/** The stops from first to last, and the text of each one's state as the run reached it. */
interface Stretch {
  first: number;
  last: number;
  texts: string[];
}

/** The last stretch is a full one, so that it holds the whole loop if any can. */
function firstStopAround(path: Path, at: number) {
  const final = Math.max(0, lastStop(path) - longest);
  return at > final ? final : Math.floor(Math.max(0, at - 1) / longest) * longest;
}

async function stretchFrom(path: Path, first: number, watch: Watch): Promise<Stretch> {
  const last = Math.min(first + longest, lastStop(path));
  const [from, to] = [takenAt(path, first), takenAt(path, last)];
  const reached: string[] = [];
  for (let next = from; next <= to; next += mostTexts) {
    reached.push(...(await path.view.ask("reached", { first: next, last: Math.min(to, next + mostTexts - 1) }, watch)));
  }
  const texts = path.stops
    .slice(first, last + 1)
    .map(({ taken }, i) => (first + i === path.lead ? path.end.text : reached[taken - from]) ?? "");
  return { first, last, texts };
}

/** Gives each state the text that the run first reached it with in a stretch, or else that of a later visit. */
function asReached(u: Unfolding, path: Path, { first, texts }: Stretch, visit?: number): Unfolding {
  const known = new Map(u.known);
  for (const i of [...texts.keys()].reverse().concat(visit ?? [])) {
    const [state, text] = [known.get(stateAt(path, first + i)), texts[i]];
    if (state && text !== undefined) known.set(state.number, { ...state, text });
  }
  // A red state at the end passes for the reason, so it is red just when it is that.
  const end = known.get(stateAt(path, lastStop(path)));
  if (end) known.set(end.number, blamesDeadlock(path) && end.deadlock ? { ...end, ended: false } : { ...end, deadlock: false });
  return { ...u, known };
}

/** Gives the place of a stop in a stretch, if the run was in its state before and in other words. */
function laterVisit(path: Path, { first, texts }: Stretch, at: number) {
  const earliest = texts.findIndex((_, i) => stateAt(path, first + i) === stateAt(path, at));
  return texts[earliest] === texts[at - first] ? undefined : at - first;
}

export function useStretch(path: Path, at: number) {
  const { unfolding, error, show, unfold, fold } = useUnfolding();
  const [stretch, setStretch] = useState<Stretch>();
  const job = useJob();
  const { run } = job;
  const first = firstStopAround(path, at);
  useEffect(() => {
    run(async (watch) => {
      const next = await stretchFrom(path, first, watch);
      const roots = next.texts.map((_, i) => stateAt(path, first + i));
      const pinned = edgesBetween(path, first, next.last);
      show(await fetched({ view: path.view, known: new Map(), roots, pinned, opened: new Map() }, watch));
      setStretch(next);
    });
  }, [path, first, run, show]);
  const visit = stretch && laterVisit(path, stretch, at);
  const told = useMemo(() => unfolding && stretch && asReached(unfolding, path, stretch, visit), [unfolding, path, stretch, visit]);
  return { stretch, unfolding: told, error: job.error ?? error, unfold, fold };
}
