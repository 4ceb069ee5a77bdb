// Places states and edges in layers, with dagre.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { shortenApart } from "./shorten";
import type { Edge } from "./unfolding";

export const lineHeight = 14;
export const font = '12px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';
/** The most characters of a line in a picture. */
export const lineLength = 30;
const mostLines = 4;

const ruler = document.createElement("canvas").getContext("2d");
if (ruler) ruler.font = font;
export const widthOf = (lines: string[]) => Math.ceil(Math.max(0, ...lines.map((line) => ruler?.measureText(line).width ?? 0)));

/** A silent step is named after the handshake behind it. */
export const captionOf = ({ label, hidden, text }: Edge["step"]) => (label === "tau" ? `τ ${hidden ?? ""}`.trim() : text);

/** A state, at its centre. */
export type Box = Point & { number: number; width: number; height: number };

export interface Placed {
  width: number;
  height: number;
  nodes: Box[];
  /** An arrow stands for all the edges from one state to another. */
  arrows: (Point & { path: string; lines: string[]; edges: Edge[] })[];
}

/** Takes the lines that each state is to hold. */
export function place(names: Map<number, string[]>, edges: Edge[]): Placed {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 16, edgesep: 16, ranksep: 48, marginx: 16, marginy: 16 });
  for (const [number, lines] of names) {
    graph.setNode(String(number), { width: widthOf(lines) + 20, height: (lines.length + 1) * lineHeight });
  }
  const captions = new Map<Edge, string | undefined>();
  for (const siblings of Map.groupBy(edges, ({ from }) => from).values()) {
    const short = shortenApart(
      siblings.map((edge) => captionOf(edge.step)),
      lineLength,
    );
    for (const [i, edge] of siblings.entries()) captions.set(edge, short[i]);
  }
  const arrows = [...Map.groupBy(edges, ({ from, to }) => `${from} ${to}`).values()].map((edges) => {
    const lines = edges.slice(0, mostLines).map((edge) => captions.get(edge) ?? "");
    if (edges.length > mostLines) lines[mostLines - 1] = `and ${edges.length - mostLines + 1} more`;
    const width = widthOf(lines);
    const label: EdgeLabel = { width, height: lines.length * lineHeight, labelpos: "c" };
    graph.setEdge(String(edges[0]?.from), String(edges[0]?.to), label);
    return { edges, lines, label };
  });
  layout(graph);
  const boxOf = (number = 0): Box => {
    const { x = 0, y = 0, width, height } = graph.node(String(number));
    return { number, x, y, width, height };
  };
  const nodes = [...names.keys()].map(boxOf);
  const bands = new Map<number, number>();
  for (const { y = 0, height = 0 } of [...nodes, ...arrows.map(({ label }) => label)]) bands.set(y, Math.max(height, bands.get(y) ?? 0));
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes,
    arrows: arrows.map(({ edges, lines, label: { x = 0, y = 0, points = [], width = 0 } }) => {
      const [from, to] = [boxOf(edges[0]?.from), boxOf(edges[0]?.to)];
      const above = ((lines.length - 1) * lineHeight) / 2;
      if (from.number !== to.number) return { edges, lines, x, y: y - above, path: route(from, to, points.slice(1, -1), bands) };
      // A loop, with its label, goes in the room that the layout leaves to the right of a state.
      const side = from.x + from.width / 2 - 2;
      return { edges, lines, x: side + 19 + width / 2, y: from.y - above, path: `M${side},${from.y - 7}c20,-14 20,28 0,14` };
    }),
  };
}

/** How far an arrow runs straight before its tip. */
const headRoom = 6;

/**
 * Leads a line from one state to another through some points. States and labels lie in bands, which have a height for each middle.
 * The line goes straight across each band, and bends only between them, so it never passes behind a state.
 */
function route(from: Box, to: Box, points: Point[], bands: Map<number, number>) {
  const sign = Math.sign(to.y - from.y);
  const edgeOf = ({ y }: Point, side: number) => y + (side * sign * (bands.get(y) ?? 0)) / 2;
  const port = ({ x, width }: Box, towards: Point) => x + Math.tanh((towards.x - x) / 300) * Math.max(4, width / 2 - 9);
  const [start, end] = [port(from, points[0] ?? to), port(to, points.at(-1) ?? from)];
  const runs = [
    { x: start, enters: from.y + (sign * from.height) / 2, leaves: edgeOf(from, 1) },
    ...points.map((point) => ({ x: point.x, enters: edgeOf(point, -1), leaves: edgeOf(point, 1) })),
    { x: end, enters: edgeOf(to, -1) - sign * headRoom, leaves: to.y - (sign * to.height) / 2 },
  ];
  const at = (x: number, y: number) => `${x.toFixed(1)},${y.toFixed(1)}`;
  return runs
    .map(({ x, enters, leaves }, i) => {
      const last = runs[i - 1];
      const middle = (enters + (last?.leaves ?? 0)) / 2;
      return `${last ? `C${at(last.x, middle)} ${at(x, middle)} ` : "M"}${at(x, enters)}L${at(x, leaves)}`;
    })
    .join("");
}
