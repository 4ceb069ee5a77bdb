// An agent's graph, or its quotient, with the details of one state.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Graph, Move, State } from "./api";
import { Held } from "./held";
import { count, Failure, useJob, Working } from "./job";
import { captionOf, nameOf, shorten } from "./layout";
import { type Mark, placesOf } from "./marks";
import { isStuck, Picture } from "./picture";
import type { Reading } from "./reading";
import { FetchedScene } from "./scene";
import { edgesOf, opening, useUnfolding } from "./unfolding";

interface Props {
  reading: Reading;
  active: boolean;
  onMark: Mark;
}

export function GraphPane({ reading, active, onMark }: Props) {
  const agents = [...new Set([...reading.claims.map((claim) => claim.agent), ...reading.agents])];
  const [asked, setAsked] = useState<{ agent?: string; quotient: string }>({ quotient: "" });
  const agent = asked.agent ?? agents[0] ?? "";
  const [graph, setGraph] = useState<Graph & { reading: Reading }>();
  // From is set if the user came to the state by taking a move.
  const [{ selected, from }, setSelection] = useState<{ selected: number; from?: number }>({ selected: 0 });
  const select = useCallback((selected: number) => setSelection({ selected }), []);
  const [typed, setTyped] = useState<string>();
  const { unfolding, error, show, update, unfold, fold } = useUnfolding();
  const job = useJob();
  const { run } = job;
  const drawn = useRef<{ reading?: Reading; asked?: typeof asked; view?: Held<"graph"> }>({});

  useEffect(() => {
    const last = drawn.current;
    if (!active || !reading.valid || (last.reading === reading && last.asked === asked)) return;
    drawn.current = { ...last, reading, asked };
    run(async (watch) => {
      show(undefined);
      if (!agent) return;
      const view = await Held.open("graph", { ...reading.model, agent, quotient: asked.quotient }, watch, last.view);
      drawn.current.view = view;
      show(await opening(view, new Map(), view.opened.initial, watch));
      setGraph({ ...view.opened, reading });
      select(view.opened.initial);
    });
  }, [active, reading, asked, agent, run, show, select]);

  const take = (from: State, move: Move) => {
    const needed = edgesOf(from).findIndex((edge) => edge.to === move.to) + 1;
    update((u) => ({ ...u, opened: new Map(u.opened).set(from.number, Math.max(needed, u.opened.get(from.number) ?? 0)) }));
    unfold(move.to);
    setSelection({ selected: move.to, from: from.number });
  };
  const restart = (root: number) => {
    update((u) => opening(u.view, u.known, root));
    select(root);
  };
  const state = unfolding?.known.get(selected);

  return (
    <>
      <form
        class="bar"
        onSubmit={(event) => {
          event.preventDefault();
          setAsked({ ...asked, agent: typed || asked.agent });
          setTyped(undefined);
        }}
      >
        <input
          aria-label="Process"
          class="code"
          spellcheck={false}
          value={typed ?? agent}
          onInput={(e) => setTyped(e.currentTarget.value)}
        />
        <button type="submit">Draw</button>
        <select aria-label="Agent" value="" onChange={(e) => setAsked({ ...asked, agent: e.currentTarget.value })}>
          <option value="" hidden>
            Agents
          </option>
          {agents.map((name) => (
            <option key={name} value={name}>
              {shorten(name, 60)}
            </option>
          ))}
        </select>
        <select aria-label="Quotient" value={asked.quotient} onChange={(e) => setAsked({ ...asked, quotient: e.currentTarget.value })}>
          <option value="">Every state</option>
          <option value="strong">Strong quotient</option>
          <option value="weak">Weak quotient</option>
        </select>
        <Working job={job} />
        {unfolding && graph?.states && graph.classes && (
          <span class="faint" id="sizes">
            {count(graph.states, "state")} in {count(graph.classes, "class", "classes")}
          </span>
        )}
      </form>
      {!reading.valid && <p class="notice">The model has errors{unfolding && ", so this is the graph of an earlier text"}.</p>}
      <Failure text={job.error ?? error} />
      {!agent && reading.valid && <p class="empty">Type a process above, such as Buffer(2).</p>}
      {unfolding && graph && (
        <Picture
          key={graph.view}
          id="graph"
          title={agent}
          unfolding={unfolding}
          initial={graph.initial}
          selected={selected}
          onSelect={select}
          onUnfold={unfold}
          onFold={fold}
        >
          <button type="button" disabled={selected === unfolding.roots[0]} onClick={() => restart(selected)}>
            Start here
          </button>
          <button type="button" onClick={() => restart(graph.initial)}>
            Reset
          </button>
          <span class="faint">Click a dashed state to unfold it.</span>
        </Picture>
      )}
      {state && unfolding && graph && (
        <StateDetails
          view={unfolding.view}
          from={from}
          state={state}
          known={unfolding.known}
          onPoint={(move) => onMark(graph.reading, placesOf(move))}
          onTake={(move) => take(state, move)}
        />
      )}
    </>
  );
}

interface DetailsProps {
  view: Held<"graph">;
  from?: number;
  state: State;
  known: Map<number, State>;
  onPoint: (move: Move) => void;
  onTake: (move: Move) => void;
}

function StateDetails({ view, from, state, known, onPoint, onTake }: DetailsProps) {
  const { number } = state;
  const askForScene = useCallback((signal: AbortSignal) => view.ask("state", { state: number, from }, { signal }), [view, number, from]);
  const parties = ({ sender, receiver }: Move) =>
    [sender, receiver].flatMap((party) => (party ? shorten(state.components?.[party.component] ?? "…", 32) : [])).join(" → ");
  return (
    <div class="details">
      <section class="stated" aria-label="State">
        <h2>
          State #{state.number}
          {state.members && state.members > 1 && <span class="faint"> stands for {count(state.members, "state")}, such as</span>}
        </h2>
        <FetchedScene ask={askForScene} />
      </section>
      <section class="scroll" aria-label="Moves">
        <h2>
          {isStuck(state)
            ? "No moves: a deadlock"
            : state.fault
              ? "An error hides the moves"
              : count(state.moves.length + (state.more ?? 0), "move")}
        </h2>
        <Failure text={state.fault} />
        {state.moves.map((move, i) =>
          move.fault ? (
            // biome-ignore lint/suspicious/noArrayIndexKey: a move is known by its place
            <Failure key={i} text={`${move.label}: ${move.fault}`} />
          ) : (
            <button
              // biome-ignore lint/suspicious/noArrayIndexKey: the focus stays in the list when the state changes
              key={i}
              type="button"
              class="line"
              onClick={() => onTake(move)}
              onFocus={() => onPoint(move)}
              onPointerEnter={() => onPoint(move)}
            >
              <code>{captionOf(move)}</code> <span class="faint">to</span> <code>{nameOf(known, move.to)}</code>{" "}
              <span class="faint">{parties(move)}</span>
            </button>
          ),
        )}
        {state.more && <p class="faint">{count(state.more, "more move")} left out; ccscheck sim can take them.</p>}
      </section>
    </div>
  );
}
