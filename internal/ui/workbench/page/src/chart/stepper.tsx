// The controls that step through a run.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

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
  /** More buttons. */
  children?: ComponentChildren;
}

const beat = 800;

export function Stepper({ noun, at, first, last, again, counted: [shownAt, shownLast] = [at, last], onChoose, children }: StepperProps) {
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
      {children}
      <input type="range" aria-label={noun} min={first} max={last} value={at} onInput={(e) => onChoose(e.currentTarget.valueAsNumber)} />
      <span role="status">
        {noun} {shownAt.toLocaleString("en")} of {shownLast.toLocaleString("en")}
      </span>
    </div>
  );
}
