// An agent's graph, or its quotient, with the details of one state.

import { useEffect, useState } from "preact/hooks";
import { count, Failure, Working } from "../common/job";
import { type Mark, placesOf } from "../common/marks";
import { type Reading, same } from "../common/reading";
import { shorten } from "../common/shorten";
import { Split } from "../common/splitter";
import { Details } from "./details";
import { type Request, useGraph } from "./drawing";
import { foldedOf, Picture } from "./picture";
import { type Unfolding, visible } from "./unfolding";

interface Props {
  reading: Reading;
  active: boolean;
  onMark: Mark;
}

export function GraphPane({ reading, active, onMark }: Props) {
  const [request, setRequest] = useState<Request>({ quotient: "" });
  const [typed, setTyped] = useState<string>();
  const graph = useGraph(reading, request, active);
  const { agent, job, shown } = graph;

  /** Every control draws what the box reads, whether or not Enter was pressed there. An empty box stands for the likeliest agent. */
  const draw = (change?: Partial<Request>) => {
    setRequest({ ...request, agent: typed === undefined ? request.agent : typed.trim() || undefined, ...change });
    setTyped(undefined);
  };
  const isPending = typed !== undefined && typed.trim() !== agent;
  const isEarlier = shown !== undefined && !(reading.valid && same(shown.reading, reading));
  const { states, classes, initial = 0 } = shown?.unfolding.view.opened ?? {};
  const state = shown?.unfolding.known.get(shown.selected);
  // The marks of the last graph say nothing of this agent.
  useEffect(() => {
    if (active && !state) onMark(reading, []);
  }, [active, state, reading, onMark]);

  return (
    <>
      <form
        class="bar"
        onSubmit={(event) => {
          event.preventDefault();
          draw();
        }}
      >
        <input
          aria-label="Process"
          class="code"
          spellcheck={false}
          value={typed ?? agent}
          onInput={(e) => setTyped(e.currentTarget.value)}
          onKeyDown={({ key }) => key === "Escape" && setTyped(undefined)}
        />
        <button type="submit" class={isPending ? "primary" : ""}>
          Draw
        </button>
        <select aria-label="Agent" value="" onChange={(e) => draw({ agent: e.currentTarget.value })}>
          <option value="" hidden>
            Agents
          </option>
          {reading.processes?.map((name) => (
            <option key={name} value={name}>
              {shorten(name, 60)}
            </option>
          ))}
        </select>
        <select aria-label="Quotient" value={request.quotient} onChange={(e) => draw({ quotient: e.currentTarget.value })}>
          <option value="">Every state</option>
          <option value="strong">Strong quotient</option>
          <option value="weak">Weak quotient</option>
        </select>
        <Working job={job} />
      </form>
      {!reading.valid && <p class="notice">The model has errors{shown && ", so this is the graph of an earlier text"}.</p>}
      <Failure text={graph.error} />
      {!agent && reading.valid && <p class="empty">Type a process above, such as Buffer(2).</p>}
      {shown && state && (
        <Split id="graph" names={["the graph", "the state and its moves"]} share={0.62} stacked>
          <div class="fill drawn">
            {reading.valid && (isPending || isEarlier) && (
              <p class={job.busy && !isPending ? "notice over slow" : "notice over"}>
                This is the graph of <code>{shorten(shown.agent, 40)}</code>
                {isEarlier && " in an earlier text"}.{isPending && " Enter draws what you have typed."}
              </p>
            )}
            <Picture
              key={shown.key}
              id="graph"
              title={request.quotient ? `${shown.agent} ${request.quotient} quotient` : shown.agent}
              unfolding={shown.unfolding}
              initial={initial}
              selected={state.number}
              onSelect={graph.select}
              onUnfold={graph.unfold}
              onFold={graph.fold}
            >
              <button
                type="button"
                title="Draw the picture anew from the selected state"
                aria-disabled={state.number === shown.unfolding.roots[0]}
                onClick={() => state.number === shown.unfolding.roots[0] || graph.restart(state.number)}
              >
                Start here
              </button>
              <button type="button" title="Draw the picture anew from the initial state" onClick={() => graph.restart(initial)}>
                Reset
              </button>
              <span class="faint">
                {states && classes && !isPending && (
                  <span id="sizes">
                    {count(states, "state")} in {count(classes, "class", "classes")};{" "}
                  </span>
                )}
                {extentOf(shown.unfolding)}
              </span>
            </Picture>
          </div>
          <Details
            unfolding={shown.unfolding}
            state={state}
            from={shown.from}
            onPoint={(move) => active && onMark(shown.reading, placesOf(move))}
            onTake={(move) => graph.take({ from: state.number, to: move.to, step: move })}
          />
        </Split>
      )}
    </>
  );
}

/** Says how much of a graph is drawn. */
function extentOf(unfolding: Unfolding) {
  const { initial, classes } = unfolding.view.opened;
  const { states } = visible(unfolding);
  const isWhole = states.includes(initial) && foldedOf(unfolding).size === 0;
  if (classes) return isWhole ? "all drawn" : `${states.length} drawn`;
  if (isWhole) return `The whole graph: ${count(states.length, "state")}`;
  return `${count(states.length, "state")} drawn${foldedOf(unfolding).size > 0 ? "; click to unfold" : ""}`;
}
