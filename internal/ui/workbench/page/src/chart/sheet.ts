// A whole sequence chart as SVG. No text is cut: a long one wraps.

import { escaped } from "../common/svg";
import { cellsOf, cellWidth, wrapped } from "./cells";
import type { Row } from "./lanes";

export interface Chart {
  lanes: string[];
  /** A short name for each lane. */
  briefs: string[];
  rows: Row[];
  /** The first of the rows that repeat for ever. */
  loop?: number;
}

// Sizes in pixels.
const margin = 16;
const lineHeight = 16;
const aroundRow = 14;
const loopBarWidth = 18;
/** Programs that draw SVG refuse a side of over 32,767, so a longer chart goes on in another column. */
const columnHeight = 30_000;

// Sizes in cells.
const widestLine = 100;
const widestName = 32;
const widestLane = 40;

const loopCaption = "loop: repeats for ever";

const style = `
text { font: 12px "DejaVu Sans Mono", Menlo, Consolas, monospace; fill: #1c2330; white-space: pre }
.heading text, .lane text { font-weight: bold }
.lane text, .label { text-anchor: middle }
.number { text-anchor: end; fill: #5d6878 }
.lane path { stroke: #d8dde5; stroke-width: 2 }
.step rect { fill: #fff }
.step path { stroke: #1c2330; stroke-width: 1.5; marker-end: url(#head) }
.step.silent path { stroke-dasharray: 4 3 }
.step.note rect { fill: #f3f5f8; stroke: #6b7688 }
.step.note path { stroke-width: 4; stroke-dasharray: none; marker-end: none }
.loop rect { fill: #8a34b5 }
.loop text { font-weight: bold; fill: #8a34b5 }`;

const widthOf = (lines: string[]) => lines.reduce((most, line) => Math.max(most, cellsOf(line)), 0) * cellWidth;
const px = (n: number) => Math.round(n * 10) / 10;

function text(lines: string[], x: number, top: number, kind = "") {
  const attribute = kind && ` class="${kind}"`;
  return lines.map((line, i) => `<text${attribute} x="${px(x)}" y="${top + 12 + i * lineHeight}">${escaped(line)}</text>`).join("");
}

/** A row, with its label in lines. */
interface Laid extends Row {
  lines: string[];
  height: number;
  looping: boolean;
}

/** Where the lanes of a column are. Each is in the middle of its share of the width. */
interface Grid {
  names: string[][];
  gutter: number;
  lane: number;
  width: number;
}

function gridOf({ lanes, loop }: Chart, rows: Laid[]): Grid {
  const names = lanes.map((name) => wrapped(name, widestName));
  const widestLabel = widthOf(rows.flatMap((row) => row.lines)) + 2 * cellWidth;
  const least = Math.max(widestLabel, loop === undefined ? 0 : widthOf([loopCaption])) / lanes.length;
  const lane = Math.max(widthOf(names.flat()) + 2 * cellWidth, Math.min(widestLabel, widestLane * cellWidth), least);
  const gutter = loopBarWidth + (String(rows.length).length + 1) * cellWidth;
  return { names, gutter, lane, width: gutter + lanes.length * lane };
}

function columnsOf(rows: Laid[]) {
  const columns: Laid[][] = [];
  let height = columnHeight;
  for (const row of rows) {
    if (height + row.height > columnHeight) {
      columns.push([]);
      height = 0;
    }
    columns.at(-1)?.push(row);
    height += row.height;
  }
  return columns;
}

function drawRow({ number, from, to, kind, lines, height }: Laid, top: number, grid: Grid) {
  const [start = 0, end = 0] = [from, to].map((lane) => px(grid.gutter + (lane + 0.5) * grid.lane));
  const half = widthOf(lines) / 2 + 4;
  const middle = Math.max(grid.gutter + half, Math.min((start + end) / 2, grid.width - half));
  const isNote = from === to;
  const textTop = top + (isNote ? aroundRow / 2 : 3);
  return [
    `<g class="step ${kind ?? ""} ${isNote ? "note" : ""}">`,
    number ? text([String(number)], grid.gutter - cellWidth, textTop, "number") : "",
    isNote ? `<path d="M${start},${top + 1}v${height - 2}"/>` : `<path d="M${start},${top + height - 6}H${end}"/>`,
    `<rect x="${px(middle - half)}" y="${textTop - 1}" width="${px(2 * half)}" height="${lines.length * lineHeight + 2}" rx="4"/>`,
    text(lines, middle, textTop, "label"),
    "</g>",
  ].join("");
}

function drawColumn(rows: Laid[], grid: Grid) {
  const head = grid.names.reduce((most, lines) => Math.max(most, lines.length), 1) * lineHeight + 6;
  const steps: string[] = [];
  let y = head;
  let loopTop: number | undefined;
  for (const row of rows) {
    if (row.looping && loopTop === undefined) {
      loopTop = y + 4;
      y += lineHeight + 8;
    }
    steps.push(drawRow(row, y, grid));
    y += row.height;
  }
  const lanes = grid.names.map((lines, i) => {
    const x = grid.gutter + (i + 0.5) * grid.lane;
    return `<g class="lane">${text(lines, x, 0)}<path d="M${px(x)},${head}V${y}"/></g>`;
  });
  return { height: y, markup: [...lanes, loopTop === undefined ? "" : drawLoop(loopTop, y, grid), ...steps].join("\n") };
}

function drawLoop(top: number, bottom: number, grid: Grid) {
  const bars = `<rect y="${top}" width="6" height="${bottom - top}"/><rect y="${top}" width="${px(grid.width)}" height="1"/>`;
  return `<g class="loop">${bars}${text([loopCaption], 12, top + 3)}</g>`;
}

/** The heading and the notes stand above the chart. */
export function sheetOf(chart: Chart, heading: string, notes: string[]) {
  const rows = chart.rows.map((row, i): Laid => {
    const lines = wrapped(row.whole ?? row.text, widestLine);
    return { ...row, lines, height: lines.length * lineHeight + aroundRow, looping: i >= (chart.loop ?? Infinity) };
  });
  const grid = gridOf(chart, rows);
  const columns = columnsOf(rows).map((column) => drawColumn(column, grid));
  const headingLines = wrapped(heading, widestLine);
  const noteLines = notes.flatMap((note) => wrapped(note, widestLine));
  const notesTop = margin + headingLines.length * lineHeight;
  const top = notesTop + (noteLines.length + 1) * lineHeight;
  const stride = Math.ceil(grid.width) + 2 * margin;
  const width = Math.max(columns.length * stride, Math.ceil(widthOf([...headingLines, ...noteLines])) + 2 * margin);
  const height = top + Math.max(0, ...columns.map((column) => column.height)) + margin;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<title>${escaped(heading)}</title><style>${style}</style>`,
    `<marker id="head" refX="9" refY="4.5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">`,
    `<path d="M0,0L9,4.5L0,9z" fill="#1c2330"/></marker>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    `<g class="heading">${text(headingLines, margin, margin)}</g>${text(noteLines, margin, notesTop)}`,
    ...columns.map(({ markup }, i) => `<g transform="translate(${margin + i * stride},${top})">\n${markup}\n</g>`),
    "</svg>\n",
  ].join("\n");
}
