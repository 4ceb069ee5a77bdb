// The part of a picture that its frame shows: zooming, dragging, and keeping the selected state in sight.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Placed } from "./layout";

const margin = 14;
/** A pointer that has gone further than this drags, and does not click. */
const slack = 5;

/** Gives how far a window must move to show a span. If that is too long, it centres a point instead. */
function shift(span: number[], point: number, size: number) {
  const [from, to] = [Math.min(...span) - margin, Math.max(...span) + margin];
  return to - from > size ? point - size / 2 : Math.min(from, Math.max(0, to - size));
}

export function useViewport(placed: Placed, selected: number) {
  const [{ zoom, fitted }, setScale] = useState<{ zoom: number; fitted?: Placed }>({ zoom: 1 });
  const frame = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const dragged = useRef(0);
  const drawn = useRef(placed);
  const boxOf = ({ nodes }: Placed) => nodes.find(({ number }) => number === selected);

  /** Shows the selected state and, if they fit, those just below that it leads to. */
  const reveal = () => {
    const [box, within, picture] = [boxOf(placed), frame.current, svg.current?.getBoundingClientRect()];
    if (!box || !within || !picture) return;
    const targets = new Set(placed.arrows.flatMap(({ edges }) => edges.filter(({ from }) => from === selected)).map(({ to }) => to));
    const below = placed.nodes.filter(({ number, y }) => targets.has(number) && y > box.y);
    const nearest = Math.min(...below.map(({ y }) => y));
    const boxes = [box, ...below.filter(({ y }) => y === nearest)];
    const { left, top } = within.getBoundingClientRect();
    const [across, down] = [(x: number) => picture.left - left + x * zoom, (y: number) => picture.top - top + y * zoom];
    const sides = boxes.flatMap(({ x, width }) => [x - width / 2, x + width / 2]).map(across);
    const ends = boxes.flatMap(({ y, height }) => [y - height / 2, y + height / 2]).map(down);
    within.scrollBy(shift(sides, across(box.x), within.clientWidth), shift(ends, down(box.y), within.clientHeight));
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these moves the selected state
  useLayoutEffect(() => {
    // A new layout leaves the selected state where it was on the screen.
    const [before, after] = [boxOf(drawn.current), boxOf(placed)];
    if (before && after) frame.current?.scrollBy((after.x - before.x) * zoom, (after.y - before.y) * zoom);
    drawn.current = placed;
    reveal();
    if (svg.current?.contains(document.activeElement)) svg.current.querySelector<SVGElement>(".selected")?.focus({ preventScroll: true });
  }, [placed, selected, zoom]);

  const onResize = useRef(reveal);
  onResize.current = reveal;
  useEffect(() => {
    const observer = new ResizeObserver(() => onResize.current());
    if (frame.current) observer.observe(frame.current, { box: "border-box" });
    return () => observer.disconnect();
  }, []);

  return {
    frame,
    svg,
    zoom,
    zoomBy: (factor: number) => setScale({ zoom: Math.min(3, Math.max(Math.min(0.1, zoom), zoom * factor)) }),
    isFitted: fitted === placed && zoom < 1,
    resetZoom: () => setScale({ zoom: 1 }),
    fit: () => {
      const { offsetWidth = 0, offsetHeight = 0 } = frame.current ?? {};
      setScale({ zoom: Math.min(1, (offsetWidth - 4) / placed.width, (offsetHeight - 4) / placed.height), fitted: placed });
    },
    wasDragged: () => dragged.current > slack,
    onPointerDown: () => {
      dragged.current = 0;
    },
    onPointerMove: ({ buttons, movementX, movementY, pointerType }: PointerEvent) => {
      if (buttons !== 1 || pointerType === "touch") return;
      dragged.current += Math.hypot(movementX, movementY);
      frame.current?.scrollBy(-movementX, -movementY);
    },
  };
}
