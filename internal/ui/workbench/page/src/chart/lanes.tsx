// A sequence chart of any length. Only the rows and the lanes near the view are drawn.
//
// A row has one label, which may therefore be wider than its lanes. So a lane needs room for its name alone.

import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { clamp, type Frame, isCut, LaneEvent, labelWidth, middleOf, partiesOf, Readout } from "./arrows";
import { cellWidth } from "./cells";
import { headingFor, LaneName } from "./heading";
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
  /** What lanes has short forms of. */
  wholeNames?: string[];
  /** How many rows there are. They are indexed from 0. */
  total: number;
  /** Gives a row, or nothing while it has not come. */
  rowAt: (index: number) => Row | undefined;
  /** The current row, or -1. */
  at: number;
  /** Is a new object at each choice of a row, even of the current one. That row is then scrolled into view. */
  choice: object;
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
const loopBarWidth = 16;
const narrowestLane = 5;

const spareRows = 8;

const range = (first: number, end: number) => Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);

export function Lanes({ label, lanes, wholeNames = lanes, total, rowAt, at, choice, loop, onChoose, onShow, children }: Props) {
  const id = useId();
  // The width that the user has chosen for a lane. They are never narrower than they must be to fit.
  const [zoom, setZoom] = useState<number>();
  const [headHeight, setHeadHeight] = useState(0);
  const view = useScrolling(headHeight + total * rowHeight);
  const room = view.height - headHeight;
  const first = Math.max(0, Math.floor(view.offset / rowHeight) - spareRows);
  const end = Math.min(total, Math.ceil((view.offset + room) / rowHeight) + spareRows);
  const shown = range(first, end).map((index) => ({ index, row: rowAt(index) }));

  const greatest = Math.max(total, ...shown.map(({ row }) => row?.number ?? 0));
  const gutter = Math.ceil(String(greatest).length * cellWidth) + 14 + (loop === undefined ? 0 : loopBarWidth);
  const across = Math.max(0, view.width - gutter);
  const fitted = Math.max(narrowestLane, across / Math.max(1, lanes.length));
  const heading = useMemo(() => headingFor(lanes, fitted, zoom), [lanes, fitted, zoom]);
  const { lane } = heading;
  useLayoutEffect(() => setHeadHeight(heading.height), [heading.height]);
  const frame: Frame = { lanes, lane, left: view.left, across };
  const neighboursOf = (index: number) =>
    range(1, spareRows)
      .flatMap((by) => [index - by, index + by])
      .flatMap((i) => (i >= 0 && i < total && rowAt(i)?.text) || []);

  const current = at >= 0 ? rowAt(at) : undefined;
  const showCurrent = () => {
    const top = Math.max(0, at) * rowHeight;
    const margin = clamp((room - rowHeight) / 2, 0, rowHeight);
    const isFar = Math.abs(top - view.offset) > 2 * room;
    const offset = isFar ? top - room / 2 : clamp(view.offset, top + rowHeight + margin - room, top - margin);
    const middle = current ? middleOf(frame, (current.from + current.to) / 2) : view.left + across / 2;
    const extent = current ? Math.max((Math.abs(current.from - current.to) + 1) * lane, labelWidth(current.text)) : 0;
    const half = Math.min(extent, across) / 2;
    view.scrollTo(offset, clamp(view.left, middle + half - across, middle - half));
  };
  // The view goes to a row that is chosen, and again when that has come. Once the user has scrolled away, it stays there.
  const followed = useRef({ choice: {}, room, lane, hasCome: false });
  useLayoutEffect(() => {
    if (!view.isShown()) return;
    const before = followed.current;
    const isChosen = choice !== before.choice;
    const hasMoved = room !== before.room || lane !== before.lane || (current !== undefined && !before.hasCome);
    followed.current = { choice, room, lane, hasCome: current !== undefined };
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
              <LaneName
                key={i}
                heading={heading}
                index={i}
                name={lanes[i]}
                whole={wholeNames[i]}
                active={i === current?.from || i === current?.to}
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
              aria-label={row ? `${row.number ? `${row.number}: ` : ""}${row.whole ?? row.text}, ${partiesOf(row, frame)}` : "Loading"}
              style={{ top: `${topOf(index * rowHeight)}px` }}
              onClick={() => onChoose(index)}
            >
              <span class="number">{row ? row.number : "…"}</span>
              {row && <LaneEvent frame={frame} row={row} neighbours={() => neighboursOf(index)} />}
            </div>
          ))}
          {loopHeight > 0 && (
            <div class="loop-bar" aria-hidden="true" style={{ top: `${topOf(loopTop)}px`, height: `${loopHeight}px` }}>
              <span>{loopHeight > 170 ? "loop: repeats for ever" : "loop"}</span>
            </div>
          )}
        </div>
      </div>
      {current && (isCut(current, frame) || heading.stride > 1) && <Readout key={at} frame={frame} row={current} />}
      <div class="bar tools">
        <button type="button" aria-label="Narrower lanes" onClick={() => setZoom(lane / 1.4)}>
          −
        </button>
        <button type="button" aria-label="Wider lanes" onClick={() => setZoom(Math.min(lane * 1.4, Math.max(across, lane)))}>
          +
        </button>
        <button type="button" aria-label="Fit the chart" onClick={() => setZoom(0)}>
          Fit
        </button>
        {children}
      </div>
    </div>
  );
}
