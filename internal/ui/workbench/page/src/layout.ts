// Places states and edges in layers, with dagre.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { State } from "./api";
import type { Edge } from "./unfolding";

export const nodeHeight = 28;
const characterWidth = 7.3;
const lineHeight = 14;
const mostLines = 4;

export function shorten(text: string, most: number) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Shortens some texts. Where that would make different ones alike, they keep their ends from where they first differ. */
function shortenApart(texts: string[], most: number) {
  const head = Math.floor(most / 3);
  return texts.map((text) => {
    const characters = [...text];
    const rivals = texts.filter((other) => other !== text && shorten(other, most) === shorten(text, most));
    if (rivals.length === 0) return shorten(text, most);
    const shared = (other: string[]) => [...characters, ""].findIndex((character, i) => character !== other[i]);
    const parting = Math.max(...rivals.map((other) => shared([...other])));
    const from = Math.max(head, Math.min(parting - head, characters.length - (most - head - 1)));
    return shorten(`${characters.slice(0, head).join("")}…${characters.slice(from).join("")}`, most);
  });
}

/** A silent step is named after the handshake behind it. */
export const captionOf = ({ label, hidden, text }: Edge["step"]) => (label === "tau" ? `τ ${hidden ?? ""}`.trim() : text);

/** A state goes by its expression if that is short. */
export function nameOf(known: Map<number, State>, number: number) {
  const text = known.get(number)?.text;
  return text && text.length <= 22 ? text : `#${number}`;
}

export interface Placed {
  width: number;
  height: number;
  nodes: (Point & { number: number; name: string; width: number })[];
  /** An arrow stands for all the edges from one state to another. */
  arrows: (Point & { path: string; lines: string[]; edges: Edge[] })[];
}

export function place(names: Map<number, string>, edges: Edge[]): Placed {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 18, edgesep: 10, ranksep: 46, marginx: 24, marginy: 24 });
  for (const [number, name] of names) {
    graph.setNode(String(number), { width: Math.max(nodeHeight, name.length * characterWidth + 18), height: nodeHeight });
  }
  const captions = new Map<Edge, string | undefined>();
  for (const siblings of Map.groupBy(edges, ({ from }) => from).values()) {
    const short = shortenApart(
      siblings.map((edge) => captionOf(edge.step)),
      28,
    );
    for (const [i, edge] of siblings.entries()) captions.set(edge, short[i]);
  }
  const arrows = [...Map.groupBy(edges, ({ from, to }) => `${from} ${to}`).values()].map((edges) => {
    const lines = edges.slice(0, mostLines).map((edge) => captions.get(edge) ?? "");
    if (edges.length > mostLines) lines[mostLines - 1] = `and ${edges.length - mostLines + 1} more`;
    const width = Math.max(...lines.map((line) => line.length)) * characterWidth;
    const label: EdgeLabel = { width, height: lines.length * lineHeight, labelpos: "c" };
    graph.setEdge(String(edges[0]?.from), String(edges[0]?.to), label);
    return { edges, lines, label };
  });
  layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes: [...names].map(([number, name]) => {
      const { x = 0, y = 0, width } = graph.node(String(number));
      return { number, name, x, y, width };
    }),
    arrows: arrows.map(({ edges, lines, label: { x = 0, y = 0, points = [], width = 0 } }) => {
      const [edge] = edges;
      const top = y - ((lines.length - 1) * lineHeight) / 2;
      if (edge && edge.from === edge.to) return { edges, lines, ...loop(graph.node(String(edge.from)), width, lines.length) };
      return { edges, lines, x, y: top, path: curve(points) };
    }),
  };
}

/** Draws a loop, with its label, in the room that the layout leaves to the right of a state. */
function loop({ x = 0, y = 0, width }: NodeLabel, labelWidth: number, lines: number) {
  const side = x + width / 2 - 2;
  return {
    path: `M${side},${y - 7}c20,-14 20,28 0,14`,
    x: side + 19 + labelWidth / 2,
    y: y - ((lines - 1) * lineHeight) / 2,
  };
}

/** Rounds the corners of a line through some points. */
function curve(points: Point[]) {
  const text = ({ x, y }: Point) => `${x.toFixed(1)},${y.toFixed(1)}`;
  const between = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  return points
    .map((point, i) => {
      const [before, after] = [points[i - 1], points[i + 1]];
      if (!before || !after) return `${before ? "L" : "M"}${text(point)}`;
      return `L${text(between(before, point))}Q${text(point)} ${text(between(point, after))}`;
    })
    .join("");
}
