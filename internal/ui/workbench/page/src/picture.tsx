// The drawing of an unfolding, which can be panned, zoomed and exported.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { State } from "./api";
import { captionOf, nameOf, nodeHeight, place } from "./layout";
import { exportSvg, withOwnColours } from "./svg";
import { type Edge, edgeKey, edgesOf, type Unfolding, visible } from "./unfolding";

// An exported picture has no page around it, and takes the second colour of each pair.
const style = `
.picture text { font: 12px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; text-anchor: middle; fill: var(--ink, #1c2330) }
.state rect { fill: var(--panel, #f3f5f8); stroke: var(--stroke, #6b7688); stroke-width: 1.2 }
.state.folded rect { fill: var(--paper, #fff); stroke-dasharray: 4 3 }
.state.initial rect { stroke-width: 2.6 }
.state.stuck rect { fill: var(--bad-wash, #fde8e8); stroke: var(--bad, #c02b2b) }
.state.looping rect { stroke: var(--keyword, #8a34b5); stroke-width: 2.6 }
.state.faulty rect { stroke: var(--warning, #855a00); stroke-width: 3 }
.state.selected rect { fill: var(--accent, #2563c9); stroke: var(--accent, #2563c9) }
.state.stuck.selected rect { fill: var(--bad, #c02b2b); stroke: var(--bad, #c02b2b) }
.state.selected text { fill: var(--paper, #fff) }
.arrow { fill: none; stroke: var(--stroke, #6b7688); stroke-width: 1.2 }
.arrow.looping { stroke: var(--keyword, #8a34b5); stroke-width: 2.6 }
.arrow.taken { stroke: var(--accent, #2563c9); stroke-width: 2.6 }
.head { fill: var(--stroke, #6b7688) }
.caption rect { fill: var(--paper, #fff); opacity: 0.85 }
.caption.silent text { fill: var(--faint, #5d6878) }
.caption.looping text { fill: var(--keyword, #8a34b5) }
.caption.taken text { fill: var(--accent, #2563c9); font-weight: bold }`;

const classes = (names: Record<string, boolean>) =>
  Object.keys(names)
    .filter((name) => names[name])
    .join(" ");

export const isStuck = (state?: State) => state?.deadlock === true;

interface Props {
  /** Tells apart the pictures of one page. */
  id: string;
  /** Names the exported file. */
  title: string;
  /** The words on the button that exports. */
  exportLabel?: string;
  unfolding: Unfolding;
  initial: number;
  selected: number;
  taken?: Edge;
  /** The edges that repeat for ever. They are marked, with their states. */
  loop?: Edge[];
  onSelect: (state: number) => void;
  onUnfold: (state: number) => void;
  onFold: (state: number) => void;
  children?: ComponentChildren;
}

export function Picture(props: Props) {
  const {
    id,
    title,
    exportLabel = "Export SVG",
    unfolding,
    initial,
    selected,
    taken,
    loop = [],
    onSelect,
    onUnfold,
    onFold,
    children,
  } = props;
  const { known } = unfolding;
  const placed = useMemo(() => {
    const { states, edges } = visible(unfolding);

    return place(new Map(states.map((number) => [number, nameOf(unfolding.known, number)])), edges);
  }, [unfolding]);
  const shown = Map.groupBy(
    placed.arrows.flatMap((arrow) => arrow.edges),
    (edge) => edge.from,
  );
  const [zoom, setZoom] = useState(1);
  const frame = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these moves the selected state
  useLayoutEffect(() => {
    const [node, box] = [svg.current?.querySelector<SVGElement>(".selected"), frame.current?.getBoundingClientRect()];
    if (!node || !box) return;
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const across = left < box.left + 60 || right > box.right - 60 ? (left + right - box.left - box.right) / 2 : 0;
    frame.current?.scrollBy(across, top < box.top + 20 || bottom > box.bottom - 90 ? top - box.top - box.height / 3 : 0);
    if (svg.current?.contains(document.activeElement)) node.focus({ preventScroll: true });
  }, [placed, selected, zoom]);

  const onKey = (event: KeyboardEvent, number: number) => {
    const order = placed.nodes.toSorted((a, b) => a.y - b.y || a.x - b.x).map((node) => node.number);
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (by) onSelect(order[order.indexOf(number) + by] ?? number);
    else if (event.key === "Enter" || event.key === " ") onUnfold(number);
    else if (event.key === "Backspace" || event.key === "Delete") onFold(number);
    else return;
    event.preventDefault();
  };
  const fit = ({ clientWidth, clientHeight }: HTMLElement) =>
    Math.min(1, (clientWidth - 4) / placed.width, (clientHeight - 4) / placed.height);
  const focusable = placed.nodes.some((node) => node.number === selected) ? selected : placed.nodes[0]?.number;
  const isTaken = (edges: Edge[]) => edges.some((edge) => taken !== undefined && edgeKey(edge) === edgeKey(taken));
  const [loopEdges, loopStates] = [new Set(loop.map(edgeKey)), new Set(loop.map((edge) => edge.from))];
  const isLooping = (edges: Edge[]) => edges.some((edge) => loopEdges.has(edgeKey(edge)));

  return (
    <div class="figure">
      <div class="canvas" ref={frame} onPointerMove={(e) => e.buttons === 1 && e.currentTarget.scrollBy(-e.movementX, -e.movementY)}>
        <svg
          ref={svg}
          class="picture"
          width={placed.width * zoom}
          height={placed.height * zoom}
          viewBox={`0 0 ${placed.width} ${placed.height}`}
          aria-label="States and transitions"
        >
          <style>{style}</style>
          <marker
            id={`${id}-head`}
            viewBox="0 0 8 8"
            refX="7.5"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path class="head" d="M0,0.5L8,4L0,7.5z" />
          </marker>
          {placed.arrows.map(({ path, edges }) => (
            <path
              key={path}
              class={classes({ arrow: true, looping: isLooping(edges), taken: isTaken(edges) })}
              d={path}
              marker-end={`url(#${id}-head)`}
            />
          ))}
          {placed.arrows.map(({ path, edges, lines, x, y }) => (
            <g
              key={path}
              class={classes({
                caption: true,
                silent: edges.every((e) => e.step.label === "tau"),
                looping: isLooping(edges),
                taken: isTaken(edges),
              })}
            >
              <title>{edges.map((edge) => captionOf(edge.step)).join("\n")}</title>
              {lines.map((line, i) => (
                <g key={line} transform={`translate(${x},${y + 14 * i})`}>
                  <rect x={-3.7 * line.length} y={-7} width={7.4 * line.length} height={14} />
                  <text y={4}>{line}</text>
                </g>
              ))}
            </g>
          ))}
          {placed.nodes.map(({ number, name, x, y, width }) => {
            const state = known.get(number);
            const fault = state?.fault ?? state?.moves.find((move) => move.fault)?.fault;
            const folded = (shown.get(number)?.length ?? 0) < edgesOf(state).length || Boolean(state?.more);
            return (
              // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
              <g
                key={number}
                class={classes({
                  state: true,
                  folded,
                  initial: number === initial,
                  looping: loopStates.has(number),
                  stuck: isStuck(state),
                  faulty: fault !== undefined,
                  selected: number === selected,
                })}
                transform={`translate(${x},${y})`}
                role="button"
                tabindex={number === focusable ? 0 : -1}
                aria-label={`State ${number}${fault ? ", with an error" : ""}`}
                aria-expanded={!folded}
                onClick={() => {
                  onSelect(number);
                  onUnfold(number);
                }}
                onKeyDown={(event) => onKey(event, number)}
              >
                <title>{[state?.text, fault].filter(Boolean).join("\n")}</title>
                <rect x={-width / 2} y={-nodeHeight / 2} width={width} height={nodeHeight} rx={9} />
                <text y={4}>{name}</text>
              </g>
            );
          })}
        </svg>
      </div>
      <div class="bar tools">
        <button type="button" aria-label="Zoom out" onClick={() => setZoom(Math.max(0.1, zoom / 1.25))}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => setZoom(Math.min(3, zoom * 1.25))}>
          +
        </button>
        <button type="button" onClick={() => frame.current && setZoom(fit(frame.current))}>
          Fit
        </button>
        <button type="button" disabled={!unfolding.opened.get(selected)} onClick={() => onFold(selected)}>
          Fold
        </button>
        <button type="button" onClick={() => svg.current && exportSvg(title, exported(svg.current))}>
          {exportLabel}
        </button>
        {children}
      </div>
    </div>
  );
}

function exported(svg: SVGSVGElement) {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  copy.setAttribute("width", String(svg.viewBox.baseVal.width));
  copy.setAttribute("height", String(svg.viewBox.baseVal.height));
  for (const sheet of copy.querySelectorAll("style")) sheet.textContent = withOwnColours(style);
  for (const marked of copy.querySelectorAll(".selected, .taken")) marked.classList.remove("selected", "taken");
  return new XMLSerializer().serializeToString(copy);
}
