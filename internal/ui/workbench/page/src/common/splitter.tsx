// Two panes with a bar between them, which resizes them or hides either. A hidden pane stays mounted.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How two panes share their room. */
interface Division {
  /** The first pane's part, from 0 to 1. */
  share: number;
  /** The index of the pane that is hidden, if one is. */
  hidden?: 0 | 1;
}

const keyStep = 0.03;

/** Keeps a division in the browser. */
function useDivision(id: string, share: number) {
  const key = `ccscheck/1/split/${id}`;
  const [chosen, choose] = useState<Division | null>(() => JSON.parse(localStorage.getItem(key) ?? "null"));
  const divide = (next: Division) => {
    choose(next);
    try {
      localStorage.setItem(key, JSON.stringify(next));
    } catch {
      // With the storage full, the division lasts until a reload.
    }
  };
  return [chosen ?? { share }, divide] as const;
}

interface Props {
  /** The name under which the division is remembered. */
  id: string;
  /** What the panes hold, to follow "Hide" and "Show": "the chart". */
  names: [string, string];
  /** The first pane's part of the room, from 0 to 1, until the user chooses. */
  share: number;
  /** Whether the first pane is above the second, and not beside it. */
  stacked?: boolean;
  /** Gives all the room to one pane, with no bar. */
  only?: 0 | 1;
  /** That pane is shown again whenever this is a new object. */
  needed?: { pane: 0 | 1 };
  children: [ComponentChildren, ComponentChildren];
}

/** Fills a flex container. Each pane is a flex column. */
export function Split({ id, names, share: usual, stacked = false, only, needed, children }: Props) {
  const [division, divide] = useDivision(id, usual);
  const whole = useRef<HTMLDivElement>(null);
  const { share, hidden } = division;
  const least = stacked ? 0.1 : 0.2;
  const bounded = (wanted: number) => Math.min(Math.max(wanted, least), 1 - least);
  const isShown = (pane: number) => (only === undefined ? pane !== hidden : pane === only);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the user may hide the pane again
  useLayoutEffect(() => {
    if (needed && needed.pane === hidden) divide({ share });
  }, [needed]);

  const drag = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    const box = whole.current?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    divide({ share: bounded(stacked ? (event.clientY - box.top) / box.height : (event.clientX - box.left) / box.width) });
  };

  const onKey = (event: KeyboardEvent) => {
    const moves: Record<string, Division> = {
      [stacked ? "ArrowUp" : "ArrowLeft"]: { share: bounded(share - keyStep) },
      [stacked ? "ArrowDown" : "ArrowRight"]: { share: bounded(share + keyStep) },
      Home: { share: least },
      End: { share: 1 - least },
      Enter: { share: usual },
    };
    const next = moves[event.key];
    if (!next) return;
    event.preventDefault();
    divide(next);
  };

  // One button hides a pane and shows it again, so that it keeps the focus.
  const toggle = (pane: 0 | 1) => {
    const label = `${pane === hidden ? "Show" : "Hide"} ${names[pane]}`;
    return (
      <button
        type="button"
        class={pane === hidden ? "show" : `hide hide-${pane}`}
        hidden={hidden === 1 - pane}
        title={label}
        aria-label={label}
        onClick={() => divide(pane === hidden ? { share } : { share, hidden: pane })}
      >
        {pane === hidden && label}
      </button>
    );
  };

  return (
    <div class={stacked ? "split stacked" : "split"} id={`split-${id}`} ref={whole} style={{ "--share": hidden === 0 ? 0 : share }}>
      <div class="fill" hidden={!isShown(0)} style={{ flexGrow: share * 100 }}>
        {children[0]}
      </div>
      <div class="divider" hidden={only !== undefined}>
        <hr
          hidden={hidden !== undefined}
          tabIndex={0}
          title="Drag to resize, or double-click for the usual size"
          aria-label={`Resize ${names[0]} and ${names[1]}`}
          aria-orientation={stacked ? "horizontal" : "vertical"}
          aria-valuenow={Math.round(share * 100)}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={drag}
          onDblClick={() => divide({ share: usual })}
          onKeyDown={onKey}
        />
        {toggle(0)}
        {toggle(1)}
      </div>
      <div class="fill" hidden={!isShown(1)} style={{ flexGrow: (1 - share) * 100 }}>
        {children[1]}
      </div>
    </div>
  );
}
