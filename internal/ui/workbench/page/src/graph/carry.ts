// Carrying what the user has unfolded and selected over to the graph of an edited text.
//
// The numbers of states mean nothing in the new graph. So both graphs are walked together from their initial states,
// along the edges that were on show, and each old state gets the new one that the same path leads to: its image.

import type { State, Watch } from "../common/api";
import type { Held } from "../common/held";
import { type Edge, edgeKey, edgesOf, grown, learn, type Unfolding, visible, within } from "./unfolding";

export interface Shape {
  unfolding: Unfolding;
  selected: number;
}

type Graph = Pick<Unfolding, "view" | "known">;

/** How many more of a state's new edges than were on show are looked at for the texts of their targets. */
const spareEdges = 8;

/** Gives the edge by which a shortest path first comes to each known state but the initial one. */
function entriesOf({ view, known }: Graph) {
  const entries = new Map<number, Edge | undefined>([[view.opened.initial, undefined]]);
  for (const number of entries.keys()) {
    for (const edge of edgesOf(known.get(number))) if (!entries.has(edge.to)) entries.set(edge.to, edge);
  }
  return entries;
}

/** Gives the edges of the way to a state, the last first. */
function wayTo(entries: Map<number, Edge | undefined>, number: number) {
  const way: Edge[] = [];
  for (let edge = entries.get(number); edge; edge = entries.get(edge.from)) way.push(edge);
  return way;
}

/** From the closest likeness of two edges to the loosest. An edge that gives undefined is like none. */
const likenesses: ((edge: Edge, target?: State) => string | undefined)[] = [
  ({ step }, target) => target && JSON.stringify([step.label, step.hidden, target.text]),
  ({ step }) => JSON.stringify([step.label, step.hidden]),
  (_, target) => target?.text,
  ({ step }) => step.label,
];

/** Pairs the edges of a state with those of its image, by key. If as many of each are left over, they were renamed. */
function paired(old: Graph, next: Graph, number: number, image: number) {
  const [olds, news] = [new Set(edgesOf(old.known.get(number))), new Set(edgesOf(next.known.get(image)))];
  const pairs = new Map<string, Edge>();
  const pairBy = (likeness: (typeof likenesses)[number]) => {
    const candidates = Map.groupBy(news, (edge) => likeness(edge, next.known.get(edge.to)));
    candidates.delete(undefined);
    for (const edge of olds) {
      const match = candidates.get(likeness(edge, old.known.get(edge.to)))?.shift();
      if (!match) continue;
      pairs.set(edgeKey(edge), match);
      olds.delete(edge);
      news.delete(match);
    }
  };
  for (const likeness of likenesses) pairBy(likeness);
  if (olds.size === news.size) pairBy(() => "");
  return pairs;
}

/** Follows some edges of the old graph in the new one, a level at a time. */
async function followed(old: Graph, next: Graph, edges: Edge[], watch: Watch) {
  const wanted = Map.groupBy(edges, ({ from }) => from);
  const images = new Map([[old.view.opened.initial, next.view.opened.initial]]);
  const matches = new Map<string, Edge>();
  for (let level = [...images]; level.length > 0; ) {
    await learn(
      next,
      level.map(([, image]) => image),
      watch,
    );
    const nearby = level.flatMap(([number, image]) => {
      const count = wanted.get(number)?.length;
      return count ? edgesOf(next.known.get(image)).slice(0, count + spareEdges) : [];
    });
    await learn(
      next,
      nearby.map(({ to }) => to),
      watch,
    );
    const met = images.size;
    for (const [number, image] of level) {
      const pairs = paired(old, next, number, image);
      for (const edge of wanted.get(number) ?? []) {
        const match = pairs.get(edgeKey(edge));
        if (match) matches.set(edgeKey(edge), match);
        if (match && !images.has(edge.to)) images.set(edge.to, match.to);
      }
    }
    level = [...images].slice(met);
  }
  return { images, matches };
}

export async function carried({ unfolding: old, selected }: Shape, view: Held<"graph">, watch: Watch): Promise<Shape> {
  const { initial } = view.opened;
  const [oldRoot = 0] = old.roots;
  const [shown, entries, known] = [visible(old).edges, entriesOf(old), new Map<number, State>()];
  const { images, matches } = await followed(old, { view, known }, [...shown, ...wayTo(entries, oldRoot)], watch);
  /** The images of a state, and of those on the way back from it. */
  const imagesBack = (number: number) => [number, ...wayTo(entries, number).map(({ from }) => from)].flatMap((n) => images.get(n) ?? []);

  const root = imagesBack(oldRoot)[0] ?? initial;
  const walked = shown.flatMap((edge) => matches.get(edgeKey(edge)) ?? []);
  const bare: Unfolding = { view, known, roots: [root], pinned: [], opened: new Map(), walked };
  const opened = new Map<number, number>();
  for (const [number, image] of images) {
    const count = old.opened.get(number);
    if (count !== undefined) opened.set(image, Math.max(count, opened.get(image) ?? 0));
  }
  // The edit may have given the states that were unfolded more moves than a picture holds.
  const kept = within({ ...bare, opened }) ? { ...bare, opened } : bare;
  const unfolding = await grown(kept, new Set(images.values()), watch);

  const { states } = visible(unfolding);
  const near = imagesBack(selected).filter((number) => states.includes(number));
  const isSame = (number: number) => known.get(number)?.text === old.known.get(selected)?.text;
  return { unfolding, selected: [...near, ...states].find(isSame) ?? near[0] ?? root };
}
