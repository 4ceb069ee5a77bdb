// Places states and edges in layers, with dagre.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { shortenApart } from "../common/shorten";
import { loopOf, pathsOf } from "./routing";
import type { Edge } from "./unfolding";

export const lineHeight = 14;
export const font = '12px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';
/** The most characters of a line in a picture. */
export const lineLength = 29;
const mostLines = 4;
/** The least width of a state, which leaves room for a few arrows side by side. */
const narrowest = 44;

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
  graph.setGraph({ nodesep: 16, edgesep: 16, ranksep: 56, marginx: 8, marginy: 16 });
  for (const [number, lines] of names) {
    graph.setNode(String(number), { width: Math.max(narrowest, widthOf(lines) + 16), height: (lines.length + 1) * lineHeight });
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
  const drawn = arrows.map(({ edges, lines, label }) => {
    const course = { from: boxOf(edges[0]?.from), to: boxOf(edges[0]?.to), points: label.points?.slice(1, -1) ?? [] };
    return { edges, lines, label, course };
  });
  const paths = pathsOf(
    drawn.flatMap(({ course }) => (course.from.number === course.to.number ? [] : course)),
    bands,
  );
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes,
    arrows: drawn.map(({ edges, lines, course, label: { x = 0, y = 0, width = 0 } }) => {
      const [path, above] = [paths.get(course), ((lines.length - 1) * lineHeight) / 2];
      if (path) return { edges, lines, path, x, y: y - above };
      const loop = loopOf(course.from);
      return { edges, lines, path: loop.path, x: loop.labelLeft + width / 2, y: course.from.y - above };
    }),
  };
}
