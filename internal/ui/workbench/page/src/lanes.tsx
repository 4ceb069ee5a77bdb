// A sequence chart of any length. Only the rows and the lanes near the view are drawn.
//
// A row has one label, which may therefore be wider than its lanes. So a lane needs room for its name alone.

import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { cellsOf, cellWidth } from "./cells";
import { useScrolling } from "./scrolling";

/** An arrow between two lanes, or a note on one. */
export interface Row {
  number?: number;
  from: number;
  to: number;
  text: string;
  /** The whole text, if text is a short form of it. */
  whole?: string;
  /** Classes for the style sheet. */
  kind?: string;
}

interface Props {
  label: string;
  lanes: string[];
  /** How many rows there are. They are indexed from 0. */
  total: number;
  /** Gives a row, or nothing while it has not come. */
  rowAt: (index: number) => Row | undefined;
  /** The current row, or -1. */
  at: number;
  /** Whenever this changes, the current row is scrolled into view, as it is when at changes. */
  reveal?: number;
  /** The first of the rows that repeat for ever, which go on to the last. */
  loop?: number;
  onChoose: (index: number) => void;
  /** Tells which rows are drawn: those from first, and before end. */
  onShow?: (first: number, end: number) => void;
  /** More controls, beside Fit. */
  children?: ComponentChildren;
}

// Sizes in pixels.
const rowHeight = 30;
const tierHeight = 16;
const loopBarWidth = 16;
const narrowestLane = 14;

const mostTiers = 3;
const spareRows = 8;

const range = (first: number, end: number) => Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** Names that are wider than their lanes take turns on a few lines, which are tiers. If those are too few, they stand upright. */
function headingFor(nameWidth: number, lane: number) {
  const tiers = Math.ceil(nameWidth / lane - 0.01);
  const upright = tiers > mostTiers;
  return { tiers, upright, height: upright ? Math.min(nameWidth, 130) : tiers * tierHeight + 10 };
}

export function Lanes({ label, lanes, total, rowAt, at, reveal, loop, onChoose, onShow, children }: Props) {
  const id = useId();
  const [zoom, setZoom] = useState<number | "fit">();
  const [headHeight, setHeadHeight] = useState(0);
  const view = useScrolling(headHeight + total * rowHeight);
  const room = view.height - headHeight;
  const first = Math.max(0, Math.floor(view.offset / rowHeight) - spareRows);
  const end = Math.min(total, Math.ceil((view.offset + room) / rowHeight) + spareRows);
  const shown = range(first, end).map((index) => ({ index, row: rowAt(index) }));

  const greatest = Math.max(total, ...shown.map(({ row }) => row?.number ?? 0));
  const gutter = Math.ceil(String(greatest).length * cellWidth) + 14 + (loop === undefined ? 0 : loopBarWidth);
  const across = Math.max(0, view.width - gutter);
  const nameWidth = (lanes.reduce((most, name) => clamp(cellsOf(name), most, 32), 1) + 1.5) * cellWidth;
  const fitted = Math.max(narrowestLane, across / Math.max(1, lanes.length));
  const unzoomed = fitted * mostTiers >= nameWidth ? fitted : nameWidth / 2;
  const lane = zoom === "fit" ? fitted : Math.max(fitted, zoom ?? unzoomed);
  const heading = headingFor(nameWidth, lane);
  useLayoutEffect(() => setHeadHeight(heading.height), [heading.height]);
  const middleOf = (index: number) => (index + 0.5) * lane;

  const current = at >= 0 ? rowAt(at) : undefined;
  const showCurrent = () => {
    const top = Math.max(0, at) * rowHeight;
    const margin = clamp((room - rowHeight) / 2, 0, rowHeight);
    const isFar = Math.abs(top - view.offset) > 2 * room;
    const offset = isFar ? top - room / 2 : clamp(view.offset, top + rowHeight + margin - room, top - margin);
    const middle = current ? middleOf((current.from + current.to) / 2) : view.left + across / 2;
    const extent = current ? Math.max((Math.abs(current.from - current.to) + 1) * lane, (cellsOf(current.text) + 2) * cellWidth) : 0;
    const half = Math.min(extent, across) / 2;
    view.scrollTo(offset, clamp(view.left, middle + half - across, middle - half));
  };
  // The view goes to a row that is chosen, and again when that has come. Once the user has scrolled away, it stays there.
  const followed = useRef({ at: Number.NaN, reveal, room, lane, hasCome: false });
  useLayoutEffect(() => {
    if (view.height === 0) return;
    const before = followed.current;
    const isChosen = at !== before.at || reveal !== before.reveal;
    const hasMoved = room !== before.room || lane !== before.lane || (current !== undefined && !before.hasCome);
    followed.current = { at, reveal, room, lane, hasCome: current !== undefined };
    if (isChosen || (hasMoved && first <= at && at < end)) showCurrent();
  });
  useEffect(() => onShow?.(first, end), [first, end, onShow]);

  const onKey = (event: KeyboardEvent) => {
    const page = Math.max(1, Math.floor(room / rowHeight) - 1);
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -total, End: total }[event.key];
    if (!by) return;
    event.preventDefault();
    onChoose(clamp(at + by, 0, total - 1));
  };
  const topOf = (offset: number) => headHeight + offset + view.shift;
  const loopTop = Math.max((loop ?? total) * rowHeight, view.offset);
  const loopHeight = Math.min(total * rowHeight, view.offset + room) - loopTop;
  const named = range(Math.max(0, Math.floor(view.left / lane) - 8), Math.min(lanes.length, Math.ceil((view.left + across) / lane) + 8));
  return (
    <div class="chart">
      <div
        class="lanes"
        {...view.box}
        role="listbox"
        tabIndex={0}
        aria-label={label}
        aria-activedescendant={first <= at && at < end ? `${id}-${at}` : undefined}
        onKeyDown={onKey}
        style={{ "--gutter": `${gutter}px`, "--lane": `${lane}px`, "--across": `${across}px`, "--row": `${rowHeight}px` }}
      >
        <div class="track" style={{ height: `${view.track}px`, width: `${Math.floor(gutter + lanes.length * lane)}px` }}>
          <div class={heading.upright ? "heads upright" : "heads"} aria-hidden="true" style={{ height: `${headHeight}px` }}>
            <span class="number" />
            {named.map((i) => (
              <Head
                key={i}
                active={i === current?.from || i === current?.to}
                name={lanes[i] ?? ""}
                index={i}
                lane={lane}
                lanes={lanes.length}
                tiers={heading.upright ? 1 : heading.tiers}
              />
            ))}
          </div>
          {shown.map(({ index, row }) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
            // biome-ignore lint/a11y/useFocusableInteractive: and keeps the focus
            <div
              key={index}
              id={`${id}-${index}`}
              class={`row ${row?.kind ?? ""} ${index > at ? "ahead" : ""} ${index >= (loop ?? total) ? "loop" : ""}`}
              role="option"
              aria-selected={index === at}
              aria-posinset={index + 1}
              aria-setsize={total}
              aria-label={row ? `${row.number ? `${row.number}: ` : ""}${row.whole ?? row.text}, ${partiesOf(row, lanes)}` : "Loading"}
              style={{ top: `${topOf(index * rowHeight)}px` }}
              onClick={() => onChoose(index)}
            >
              <span class="number">{row ? row.number : "…"}</span>
              {row && <Event row={row} from={middleOf(row.from)} to={middleOf(row.to)} lanes={lanes} />}
            </div>
          ))}
          {loopHeight > 0 && (
            <div class="loop-bar" aria-hidden="true" style={{ top: `${topOf(loopTop)}px`, height: `${loopHeight}px` }}>
              <span>{loopHeight > 170 ? "loop: repeats for ever" : "loop"}</span>
            </div>
          )}
        </div>
      </div>
      {current && isCut(current, across) && <Readout key={at} row={current} lanes={lanes} />}
      <div class="bar tools">
        <button type="button" aria-label="Narrower lanes" onClick={() => setZoom(lane / 1.4)}>
          −
        </button>
        <button type="button" aria-label="Wider lanes" onClick={() => setZoom(Math.min(lane * 1.4, Math.max(across, lane)))}>
          +
        </button>
        <button type="button" aria-label="Fit the chart" onClick={() => setZoom("fit")}>
          Fit
        </button>
        {children}
      </div>
    </div>
  );
}

const partiesOf = ({ from, to }: Row, lanes: string[]) => (from === to ? lanes[from] : `${lanes[from]} to ${lanes[to]}`);

const isCut = ({ text, whole = text }: Row, across: number) => whole !== text || (cellsOf(text) + 2) * cellWidth > across;

interface HeadProps {
  name: string;
  index: number;
  /** Whether it takes part in the current row. */
  active: boolean;
  lane: number;
  lanes: number;
  tiers: number;
}

/** A lane's name, with a stem down to its line. */
function Head({ name, index, active, lane, lanes, tiers }: HeadProps) {
  const width = Math.min(tiers * lane, (cellsOf(name) + 0.5) * cellWidth);
  const middle = (index + 0.5) * lane;
  const left = clamp(middle - width / 2, 0, lanes * lane - width);
  const top = 5 + (index % tiers) * tierHeight;
  return (
    <span
      class={active ? "lane-name active" : "lane-name"}
      style={{ "--middle": `${middle}px`, "--left": `${left}px`, "--width": `${width}px`, "--top": `${top}px` }}
    >
      <span title={name}>{name}</span>
    </span>
  );
}

/** From and to are the places of the row's lanes. */
function Event({ row, from, to, lanes }: { row: Row; from: number; to: number; lanes: string[] }) {
  const before = Math.max(0, (from + to - (cellsOf(row.text) + 1.5) * cellWidth) / 2);
  return (
    <span class={from === to ? "event note" : "event message"}>
      <span
        class={from === to ? "stub" : from < to ? "shaft right" : "shaft left"}
        style={{ left: `${Math.min(from, to)}px`, width: `${Math.abs(to - from)}px` }}
      />
      <span style={{ flexBasis: `${before}px` }} />
      <span class="label" title={`${row.whole ?? row.text}\n${partiesOf(row, lanes)}`}>
        {row.text}
      </span>
    </span>
  );
}

/** The whole text of a row that is cut. */
function Readout({ row, lanes }: { row: Row; lanes: string[] }) {
  return (
    <code class="readout scroll">
      <span class="faint">
        {row.number} {partiesOf(row, lanes)}:
      </span>{" "}
      {row.whole ?? row.text}
    </code>
  );
}
