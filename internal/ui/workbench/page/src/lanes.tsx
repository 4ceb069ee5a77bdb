// A sequence chart, and the controls that step through one.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** An arrow between two lanes, or a note on one. */
export interface Row {
  at: number;
  number?: number;
  from: number;
  to: number;
  text: string;
  kind?: string;
}

interface LanesProps {
  label: string;
  lanes: string[];
  rows: Row[];
  at: number;
  /** The least width of a lane, in characters. */
  width: number;
  onChoose: (at: number) => void;
}

export function Lanes({ label, lanes, rows, at, width, onChoose }: LanesProps) {
  const list = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the current row
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-selected=true]");
    row?.lastElementChild?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [at, rows]);
  const onKey = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    onChoose(at + by);
  };
  return (
    <div
      class="lanes"
      ref={list}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      onKeyDown={onKey}
      style={{ "--lanes": lanes.length, "--lane": `${width}ch` }}
    >
      <div class="row heads" aria-hidden="true">
        {lanes.map((name, i) => (
          <span key={name} title={name} style={{ gridColumn: `${2 * i + 2} / span 2` }}>
            {name}
          </span>
        ))}
      </div>
      {rows.map(({ at: own, number, from, to, text, kind = "" }) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
        <div
          key={own}
          class={`row ${kind} ${own > at ? "ahead" : ""}`}
          role="option"
          tabIndex={-1}
          aria-selected={own === at}
          aria-label={`${number ? `${number}: ` : ""}${text}, ${lanes[from]}${from === to ? "" : ` to ${lanes[to]}`}`}
          onClick={() => {
            list.current?.focus();
            onChoose(own);
          }}
        >
          <span class="number">{number}</span>
          <span
            class={from === to ? "note" : from < to ? "message right" : "message left"}
            title={text}
            style={{
              gridColumn: from === to ? `${2 * from + 2} / span 2` : `${2 * Math.min(from, to) + 3} / ${2 * Math.max(from, to) + 3}`,
            }}
          >
            <span>{text}</span>
          </span>
        </div>
      ))}
    </div>
  );
}

interface StepperProps {
  noun: string;
  at: number;
  first: number;
  last: number;
  /** Where the step after the last leads, if there is one. */
  again?: number;
  /** The numbers to show for at and last, if not every place has one of its own. */
  counted?: [number, number];
  onChoose: (at: number) => void;
}

const beat = 800;

export function Stepper({ noun, at, first, last, again, counted: [shownAt, shownLast] = [at, last], onChoose }: StepperProps) {
  const [playing, setPlaying] = useState(false);
  const next = at < last ? at + 1 : again;
  const choose = useRef(onChoose);
  choose.current = onChoose;
  useEffect(() => {
    if (!playing || next === undefined) return setPlaying(false);
    const timer = setTimeout(() => choose.current(next), beat);
    return () => clearTimeout(timer);
  }, [playing, next]);
  const play = () => {
    if (next === undefined) onChoose(first);
    setPlaying(!playing);
  };
  return (
    <div class="bar stepper">
      <button type="button" aria-disabled={at <= first} onClick={() => onChoose(Math.max(first, at - 1))}>
        Back
      </button>
      <button type="button" class="primary" aria-disabled={next === undefined} onClick={() => onChoose(next ?? at)}>
        Next
      </button>
      <button type="button" onClick={play}>
        {playing ? "Pause" : "Play"}
      </button>
      <input type="range" aria-label={noun} min={first} max={last} value={at} onInput={(e) => onChoose(e.currentTarget.valueAsNumber)} />
      <span role="status">
        {noun} {shownAt.toLocaleString("en")} of {shownLast.toLocaleString("en")}
      </span>
    </div>
  );
}
