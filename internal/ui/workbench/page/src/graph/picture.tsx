// The drawing of an unfolding, which can be panned, zoomed and exported.

import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { State } from "../common/api";
import { exportSvg } from "../common/svg";
import { type Box, captionOf, lineHeight, type Placed, place, widthOf } from "./layout";
import { fatesOf, faultOf, namesOf, notesOf } from "./naming";
import { exported, style } from "./paint";
import { type Edge, edgeKey, edgesOf, isFoldable, type Unfolding, visible } from "./unfolding";
import { useViewport } from "./viewport";

const classes = (names: Record<string, boolean>) =>
  Object.keys(names)
    .filter((name) => names[name])
    .join(" ");

/** Gives the states on show that have transitions which are not. */
export function foldedOf(unfolding: Unfolding) {
  const { states, edges } = visible(unfolding);
  const shown = Map.groupBy(edges, ({ from }) => from);
  const hasMore = (state?: State) => state && (shown.get(state.number)?.length ?? 0) < edgesOf(state).length + (state.more ?? 0);
  return new Set(states.filter((number) => hasMore(unfolding.known.get(number))));
}

/** A layout is slow, so it is made again only if what it holds has changed. */
function useDrawing(unfolding: Unfolding, compact: boolean) {
  const { names, lines, edges, folded, contents } = useMemo(() => {
    const { states: numbers, edges, entries } = visible(unfolding);
    const changesOf = ({ number }: State) => unfolding.changes?.get(entries.get(number)?.join(" ") ?? "") ?? [];
    const states = numbers.flatMap((number) => unfolding.known.get(number) ?? []);
    const names = compact ? new Map(numbers.map((number) => [number, [`#${number}`]])) : namesOf(states, changesOf);
    const lines = new Map(states.map((state) => [state.number, [...(names.get(state.number) ?? []), ...notesOf(state)]]));
    const contents = JSON.stringify([[...lines], edges.map((edge) => [edgeKey(edge), captionOf(edge.step)])]);
    return { names, lines, edges, folded: foldedOf(unfolding), contents };
  }, [unfolding, compact]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: contents stands for both
  const placed = useMemo(() => place(lines, edges), [contents]);
  return { names, folded, placed };
}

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
  const { id, title, exportLabel = "Export SVG", unfolding, initial, selected, taken, loop = [], onSelect, onUnfold, onFold } = props;
  const [compact, setCompact] = useState(false);
  const { names, folded, placed } = useDrawing(unfolding, compact);
  const viewport = useViewport(placed, selected);
  const { svg, zoom } = viewport;

  const choose = (number: number) => {
    onSelect(number);
    if (folded.has(number)) onUnfold(number);
  };
  const onKey = (event: KeyboardEvent, number: number) => {
    const order = placed.nodes.toSorted((a, b) => a.y - b.y || a.x - b.x).map((node) => node.number);
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (by) onSelect(order[order.indexOf(number) + by] ?? number);
    else if (event.key === "Enter" || event.key === " ") choose(number);
    else if (event.key === "Backspace" || event.key === "Delete") onFold(number);
    else return;
    event.preventDefault();
  };
  const focusable = names.has(selected) ? selected : placed.nodes[0]?.number;
  const looping = new Set(loop.map((edge) => edge.from));

  return (
    <div class="figure">
      <div class="canvas" ref={viewport.frame} onPointerDown={viewport.onPointerDown} onPointerMove={viewport.onPointerMove}>
        <svg
          ref={svg}
          class="picture"
          width={placed.width * zoom}
          height={placed.height * zoom}
          viewBox={`0 0 ${placed.width} ${placed.height}`}
          aria-label="States and transitions"
        >
          <style>{style}</style>
          <Arrows head={`${id}-head`} arrows={placed.arrows} taken={taken} loop={loop} />
          {placed.nodes.map((box) => {
            const { number } = box;
            const [state, name = []] = [unfolding.known.get(number), names.get(number)];
            if (!state) return null;
            const faulty = faultOf(state) !== undefined;
            return (
              // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
              <g
                key={number}
                class={classes({
                  state: true,
                  folded: folded.has(number),
                  initial: number === initial,
                  looping: looping.has(number),
                  stuck: fatesOf(state).includes("deadlocks"),
                  faulty,
                  selected: number === selected,
                })}
                transform={`translate(${box.x},${box.y})`}
                role="button"
                tabindex={number === focusable ? 0 : -1}
                aria-label={`State ${number}${faulty ? ", with an error" : ""}: ${[...name, ...notesOf(state)].join(", ")}`}
                aria-expanded={!folded.has(number)}
                // After a first click has changed the layout, the second of a double click may fall on another state.
                onClick={({ detail }) => detail === 2 || viewport.wasDragged() || choose(number)}
                onKeyDown={(event) => onKey(event, number)}
              >
                <Plate box={box} state={state} name={name} />
              </g>
            );
          })}
        </svg>
      </div>
      {unfolding.remark && (
        <p class="notice" role="status">
          {unfolding.remark}
        </p>
      )}
      <div class="bar tools">
        <button type="button" aria-label="Zoom out" onClick={() => viewport.zoomBy(1 / 1.25)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => viewport.zoomBy(1.25)}>
          +
        </button>
        <button type="button" onClick={viewport.isFitted ? viewport.resetZoom : viewport.fit}>
          {viewport.isFitted ? "100%" : "Fit"}
        </button>
        <button
          type="button"
          title="Name each state by its number alone"
          aria-label="Numbers only"
          aria-pressed={compact}
          onClick={() => setCompact(!compact)}
        >
          #
        </button>
        <button
          type="button"
          title="Hide the moves of the selected state (Backspace)"
          aria-disabled={!isFoldable(unfolding, selected)}
          onClick={() => onFold(selected)}
        >
          Fold
        </button>
        <button type="button" onClick={() => svg.current && exportSvg(title, exported(svg.current))}>
          {exportLabel}
        </button>
        {props.children}
      </div>
    </div>
  );
}

/** The box of a state, with its name and its notes. Its tip lists its components. */
function Plate({ box: { number, width, height }, state, name }: { box: Box; state: State; name: string[] }) {
  const isNumbered = name[0] === `#${number}`;
  const isAside = (line: number) => line >= name.length || (line === 0 && name.length > 1);
  const tip = [...(isNumbered ? (state.rows ?? []) : [state.text]), faultOf(state) ?? []].flat();
  return (
    <>
      <title>{tip.join("\n")}</title>
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={9} />
      {[...name, ...notesOf(state)].map((line, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its place
        <text key={i} class={classes({ aside: isAside(i) })} y={(i + 1) * lineHeight - height / 2 + 4}>
          {line}
        </text>
      ))}
    </>
  );
}

function Arrows({ head, arrows, taken, loop }: { head: string; arrows: Placed["arrows"]; taken?: Edge; loop: Edge[] }) {
  const [takenKey, loopKeys] = [taken && edgeKey(taken), new Set(loop.map(edgeKey))];
  const marksOf = (edges: Edge[]) => ({
    looping: edges.some((edge) => loopKeys.has(edgeKey(edge))),
    taken: edges.some((edge) => edgeKey(edge) === takenKey),
  });
  return (
    <>
      <marker id={head} viewBox="0 0 8 8" refX="7.5" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
        <path class="head" d="M0,0.5L8,4L0,7.5z" />
      </marker>
      {arrows.map(({ path, edges }) => (
        <path key={path} class={classes({ arrow: true, ...marksOf(edges) })} d={path} marker-end={`url(#${head})`} />
      ))}
      {arrows.map(({ path, edges, lines, x, y }) => (
        <g key={path} class={classes({ caption: true, silent: edges.every(({ step }) => step.label === "tau"), ...marksOf(edges) })}>
          <title>{edges.map((edge) => captionOf(edge.step)).join("\n")}</title>
          {lines.map((line, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its place
            <g key={i} transform={`translate(${x},${y + lineHeight * i})`}>
              <rect x={-widthOf([line]) / 2} y={-lineHeight / 2} width={widthOf([line])} height={lineHeight} />
              <text y={4}>{line}</text>
            </g>
          ))}
        </g>
      ))}
    </>
  );
}
