// The event that a row of a sequence chart draws across the lanes.

import { breakable } from "../common/scene";
import { shortenApart } from "../common/shorten";
import { cellsOf, cellWidth } from "./cells";
import type { Row } from "./lanes";

/** The lanes as they are drawn. Sizes are in pixels, from the left of the first lane. */
export interface Frame {
  lanes: string[];
  /** The width of each. */
  lane: number;
  /** The start and the width of the part that is in view. */
  left: number;
  across: number;
}

export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));
export const middleOf = ({ lane }: Frame, index: number) => (index + 0.5) * lane;
export const partiesOf = ({ from, to }: Row, { lanes }: Frame) => (from === to ? lanes[from] : `${lanes[from]} to ${lanes[to]}`);

export const labelWidth = (text: string) => (cellsOf(text) + 1.5) * cellWidth;
export const isCut = ({ text, whole = text }: Row, { across }: Frame) => whole !== text || labelWidth(text) > across;

/** Cuts a text to the width in view. It keeps the place where it differs from a neighbour that would read alike. */
function fittedText(text: string, { across }: Frame, neighbours: () => string[]) {
  if (labelWidth(text) <= across) return text;
  const most = Math.max(12, Math.floor(across / cellWidth - 1.5));
  const rival = neighbours().find((other) => other !== text && other.startsWith(text.slice(0, most)));
  return shortenApart([text, rival ?? text], most)[0] ?? text;
}

interface EventProps {
  frame: Frame;
  row: Row;
  /** Gives the texts of the rows around it, from the nearest. */
  neighbours: () => string[];
}

/** The label stays in view. If its lanes are not, it points the way to them. */
export function LaneEvent({ frame, row, neighbours }: EventProps) {
  const [from, to] = [middleOf(frame, row.from), middleOf(frame, row.to)];
  const [start, end] = [Math.min(from, to), Math.max(from, to)];
  const [left, right] = [frame.left, frame.left + frame.across];
  const parties = partiesOf(row, frame);
  const away = end < left ? `◂ ${parties}: ` : start > right ? `${parties} ▸ ` : "";
  const text = away + fittedText(row.text, frame, neighbours);
  const width = labelWidth(text);
  const middle = (Math.max(start, left) + Math.min(end, right)) / 2;
  return (
    <span class={`event ${from === to ? "note" : "message"} ${away && "away"}`}>
      <span
        class={from === to ? "stub" : from < to ? "shaft right" : "shaft left"}
        style={{ left: `${start}px`, width: `${end - start}px` }}
      />
      <span
        class="label"
        title={`${row.whole ?? row.text}\n${parties}`}
        style={{ left: `${clamp(middle - width / 2, left, right - width)}px` }}
      >
        {text}
      </span>
    </span>
  );
}

/** The whole text of a row that is cut. */
export function Readout({ frame, row }: { frame: Frame; row: Row }) {
  return (
    <code class="readout scroll">
      {breakable(row.whole ?? row.text)} <span class="faint">{partiesOf(row, frame)}</span>
    </code>
  );
}
