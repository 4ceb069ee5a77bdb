// The selected state of a graph, by component, beside its moves.

import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fate, Move, State, Watch } from "../common/api";
import { count, Failure, useJob } from "../common/job";
import { breakable, FetchedScene } from "../common/scene";
import { shortenApart } from "../common/shorten";
import { Split } from "../common/splitter";
import { captionOf } from "./layout";
import { alternativesOf, fatesOf, isShort, nameOf } from "./naming";
import type { Unfolding } from "./unfolding";

interface Props {
  unfolding: Unfolding;
  state: State;
  /** The state whose move the user took to get here. */
  from?: number;
  onPoint: (move?: Move) => void;
  onTake: (move: Move) => void;
}

export function Details(props: Props) {
  const { unfolding, state, from } = props;
  const { view } = unfolding;
  const { number, members } = state;
  const [chosen, choose] = useState<{ state: State; kind: Fate["kind"] }>();
  const fate = chosen?.state === state ? chosen.kind : undefined;
  const askForScene = useCallback(
    (signal: AbortSignal, all: boolean) => view.ask("state", { state: number, from, fate, all }, { signal }),
    [view, number, from, fate],
  );
  return (
    <div class="details">
      <Split id="details" names={["the state", "the moves"]} share={0.58}>
        <section class="stated" aria-label="State">
          <h2>
            {members ? "Class" : "State"} #{number}
            {members && <span class="faint"> has {members > 1 ? `${count(members, "state")}, such as` : "one state"}</span>}
          </h2>
          <FetchedScene ask={askForScene} />
        </section>
        <section class="stated" aria-label="Moves">
          <h2>{headingOf(state)}</h2>
          <div class="scroll">
            <Failure text={state.fault} />
            {state.fates?.map(({ kind, text }) => (
              <button key={kind} type="button" class="line" aria-pressed={kind === fate} onClick={() => choose({ state, kind })}>
                {isShort(text) ? <code>{text}</code> : kind === fate ? "The state on show" : "A state of the class"} {fateSentences[kind]}{" "}
                {kind !== fate && <span class="faint">Show it</span>}
              </button>
            ))}
            {state.ended && state.deadlock && <p class="faint">DeadlockFree counts an end as a deadlock.</p>}
            <Moves {...props} />
          </div>
        </section>
      </Split>
    </div>
  );
}

const fateSentences = {
  diverges: "can take silent steps for ever.",
  deadlocks: "is a deadlock.",
  ends: "has ended.",
  rests: "has no move left.",
};

function headingOf(state: State) {
  if (state.fault) return "An error hides the moves";
  if (state.moves.length > 0) return count(state.moves.length + (state.more ?? 0), "move");
  const fates = fatesOf(state);
  if (fates.length > 1 || fates[0] === "diverges") return `No visible moves: it ${alternativesOf(fates)}`;
  if (fates[0] === "rests") return "No move is left";
  return fates[0] === "ends" ? "No moves: it has ended" : "No moves: a deadlock";
}

/** Gives the moves of a state that are listed so far, and what those that read alike change, by their targets. */
function useMoves({ view, known }: Unfolding, state: State) {
  const [listed, setListed] = useState<{ state: State; moves: Move[]; changes: Map<number, string> }>();
  const { run, error } = useJob();
  const current = listed?.state === state ? listed : { moves: state.moves, changes: new Map<number, string>() };
  const withChanges = async (earlier: typeof current, added: Move[], watch: Watch) => {
    const readings = Map.groupBy(added, ({ text, who }) => JSON.stringify([text, who]));
    const alike = [...readings.values()].flatMap((moves) => (moves.length > 1 ? moves : []));
    const targets = alike.flatMap(({ to, fault }) => (fault || isShort(known.get(to)?.text ?? "") ? [] : to));
    const answers = targets.length > 0 ? await view.ask("changes", { steps: targets.map((to) => [state.number, to]) }, watch) : [];
    const changes = new Map([...earlier.changes, ...targets.map((to, i) => [to, answers[i]?.join("; ") ?? ""] as const)]);
    setListed({ state, moves: [...earlier.moves, ...added], changes });
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the state
  useEffect(() => run((watch) => withChanges({ moves: [], changes: new Map() }, state.moves, watch)), [state]);
  const listMore = () =>
    run(async (watch) => withChanges(current, await view.ask("moves", { state: state.number, first: current.moves.length }, watch), watch));
  return { ...current, error, more: state.moves.length + (state.more ?? 0) - current.moves.length, listMore };
}

/** The most characters of a move's action. Its tip has all. */
const longestAction = 72;

function Moves({ unfolding, state, from, onPoint, onTake }: Props) {
  const { moves, changes, error, more, listMore } = useMoves(unfolding, state);
  const actions = shortenApart(moves.map(captionOf), longestAction);
  const list = useRef<HTMLDivElement>(null);
  const lastTaken = useRef(0);

  // Once a move is taken, another lies under the pointer and has the focus. Any other change of state leaves none pointed at.
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the state
  useLayoutEffect(() => {
    if (from === undefined) {
      list.current?.parentElement?.scrollTo(0, 0);
      return onPoint();
    }
    const place = Math.min(lastTaken.current, moves.length - 1);
    const line = list.current?.children[place];
    if (document.activeElement === document.body) (line instanceof HTMLButtonElement ? line : list.current)?.focus();
    onPoint(moves[place]);
  }, [state, from]);

  const take = (move: Move, place: number) => {
    lastTaken.current = place;
    onTake(move);
  };
  return (
    <div class="moves" ref={list} tabIndex={-1}>
      {moves.map((move, i) => {
        // biome-ignore lint/suspicious/noArrayIndexKey: a move is known by its place
        if (move.fault) return <Failure key={i} text={`${actions[i]}: ${move.fault}`} />;
        const target = nameOf(move.to, unfolding.known.get(move.to));
        const change = changes.get(move.to);
        return (
          <button
            // biome-ignore lint/suspicious/noArrayIndexKey: the focus stays in the list when the state changes
            key={i}
            type="button"
            class="line"
            title={actions[i] === captionOf(move) ? undefined : captionOf(move)}
            onClick={({ detail }) => detail === 2 || take(move, i)}
            onFocus={() => onPoint(move)}
            onPointerEnter={() => onPoint(move)}
          >
            <code>{breakable(actions[i] ?? "")}</code> <span class="faint">to</span> <code>{target}</code>{" "}
            <span class="faint remark">{change ? `· ${change}` : move.who && `by ${move.who}`}</span>
          </button>
        );
      })}
      <Failure text={error} />
      {more > 0 && (
        <button type="button" class="small" onClick={listMore}>
          List more of the other {more.toLocaleString("en")}
        </button>
      )}
    </div>
  );
}
