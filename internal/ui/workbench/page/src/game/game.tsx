// A game against the checker's winning strategy. The server knows the rules, and this shows the turns.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Subject } from "../claims/claims";
import type { Choice, Turn, Watch } from "../common/api";
import { Held } from "../common/held";
import { count, Failure, useJob, Working } from "../common/job";
import { FollowedScene, SceneView } from "../common/scene";
import { Split } from "../common/splitter";

export function GamePane({ subject, current }: { subject: Subject; current: boolean }) {
  const [latest, setGame] = useState<{ subject: Subject; view: Held<"game">; choices: number[]; turn: Turn }>();
  const game = latest?.subject === subject ? latest : undefined;
  const view = useRef<Held<"game"> | undefined>(undefined);
  const job = useJob();
  const { run } = job;

  useEffect(() => {
    run(async (watch) => {
      view.current = await Held.open("game", { ...subject.reading.model, claim: subject.index }, watch, view.current);
      setGame({ subject, view: view.current, choices: [], turn: await view.current.ask("play", { choices: [] }, watch) });
    });
  }, [subject, run]);

  const play = (choices: number[], first?: number) =>
    game && run(async (watch: Watch) => setGame({ ...game, choices, turn: await game.view.ask("play", { choices, first }, watch) }));
  return (
    <>
      <div class="bar">
        <h2>{subject.reading.claims[subject.index]?.title}</h2>
        <Working job={job} />
        <span class="gap" />
        <button type="button" disabled={!game?.choices.length} onClick={() => game && play(game.choices.slice(0, -1))}>
          Undo
        </button>
        <button type="button" disabled={!game?.choices.length} onClick={() => play([])}>
          Restart
        </button>
      </div>
      {!current && <p class="notice">The model has changed since this game began.</p>}
      <Failure text={job.error} />
      {game && (
        <Board turn={game.turn} onChoose={(choice) => play([...game.choices, choice])} onList={(first) => play(game.choices, first)} />
      )}
    </>
  );
}

/** How many choices the server lists at a time. */
const listed = 200;

const sideName = (turn: Turn, side: number) => (turn.sides.length === 2 ? ["Left", "Right"][side] : undefined);

const formulaPosition = { id: "game-formula", names: ["the process", "the formula"] as [string, string], share: 0.6 };
const bisimulationPosition = { id: "game-sides", names: ["the left side", "the right side"] as [string, string], share: 0.5 };

interface Playing {
  turn: Turn;
  onChoose: (choice: number) => void;
  /** Asks for the choices from an index on. */
  onList: (first: number) => void;
}

function Board(playing: Playing) {
  const { turn } = playing;
  const [part, ...rest] = turn.rules.split(/(?<=\.) /);
  const position = turn.formula ? formulaPosition : bisimulationPosition;
  const cards = turn.sides.map(({ agent, view }, side) => (
    <section key={sideName(turn, side) ?? agent} class="card stated">
      <h2>
        {sideName(turn, side) ?? "Process"} <span class="faint">{agent}</span>
      </h2>
      <FollowedScene scene={view} />
    </section>
  ));
  return (
    <div class="game fill">
      <details class="rules">
        <summary>
          {part} <span class="faint">Rules</span>
        </summary>
        {rest.join(" ")}
      </details>
      <Split id="game" names={["the position", "the moves"]} share={0.4} stacked>
        <Split key={position.id} {...position}>
          {cards[0]}
          {cards[1] ?? <Stake turn={turn} />}
        </Split>
        <Split id="game-moves" names={["your move", "the moves so far"]} share={0.56}>
          <Choices {...playing} />
          <Log turn={turn} />
        </Split>
      </Split>
    </div>
  );
}

function Stake({ turn: { formula, legend } }: { turn: Turn }) {
  return (
    <section class="card scroll">
      <h2>Formula</h2>
      <code>{formula}</code>
      {legend?.map((line) => (
        <code key={line} class="legend faint">
          {line}
        </code>
      ))}
    </section>
  );
}

function Choices({ turn, onChoose, onList }: Playing) {
  const { first = 0, more = 0, next } = turn;
  const end = first + turn.choices.length;
  const prompt = useRef<HTMLHeadingElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each turn starts at its prompt
  useLayoutEffect(() => prompt.current?.focus(), [turn]);
  // The second click of a double click would land on a choice of the next turn.
  const chooses = (choice: number) => (event: MouseEvent) => event.detail <= 1 && onChoose(choice);
  return (
    <section class="turn scroll" aria-label="Your move">
      <h2 ref={prompt} tabIndex={-1} class={turn.over ? "prompt over" : "prompt"}>
        {turn.prompt}
      </h2>
      {turn.reasons?.map(({ text, position }) => (
        <p key={text + position} class="reason">
          <code>{text}</code> <span class="faint">{position}</span>
        </p>
      ))}
      {first + more > 0 && (
        <p class="bar pages">
          <span class="faint gap">
            {first + 1} to {end} of {count(end + more, "choice")}
          </span>
          <button type="button" disabled={first === 0} onClick={() => onList(first - listed)}>
            Earlier
          </button>
          <button type="button" disabled={!next} onClick={() => next && onList(next)}>
            Later
          </button>
        </p>
      )}
      {turn.choices.map((choice, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a choice is known by its place
        <button key={i} type="button" class="choice" onClick={chooses(first + i)}>
          <Described choice={choice} side={sideName(turn, choice.side)} />
        </button>
      ))}
      {more > 0 && (
        <p class="faint">
          {count(more, "more choice")} left out.{next && " “Later” lists them."}
        </p>
      )}
    </section>
  );
}

function Log({ turn }: { turn: Turn }) {
  const list = useRef<HTMLOListElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the latest move
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [turn]);
  return (
    <ol class="log scroll" ref={list} aria-label="Moves so far">
      {turn.log.length === 0 && <li class="faint">No moves yet.</li>}
      {turn.earlier && <li class="faint">{count(turn.earlier, "earlier move")} left out.</li>}
      {turn.log.map((entry, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the log only grows at its end
        <li key={i} class={entry.byUser ? "yours" : ""}>
          <b>{entry.byUser ? "You" : "Checker"}</b> {!entry.text && entry.formula && <span class="faint">chose </span>}
          <Described choice={entry} side={sideName(turn, entry.side)} />
        </li>
      ))}
    </ol>
  );
}

/** All the steps of a modality go on with the same formula, so a step is shown without it. */
function Described({ choice: { text, view, formula, source, detail }, side }: { choice: Choice; side?: string }) {
  return (
    <>
      {side && <span class="faint">{side} </span>}
      {text ? <code class="chip">{text}</code> : formula ? <code>{formula}</code> : "stays as it is"}
      {view && <SceneView scene={view} brief />}
      {source && <code class="target faint">from {source}</code>}
      {detail && <code class="target faint">{detail}</code>}
    </>
  );
}
