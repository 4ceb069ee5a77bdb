// A game against the checker's winning strategy. The server knows the rules, and this shows the turns.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Choice, Turn, Watch } from "./api";
import type { Subject } from "./claims";
import { Held } from "./held";
import { count, Failure, useJob, Working } from "./job";
import { FollowedScene, SceneView } from "./scene";

export function GamePane({ subject, current }: { subject: Subject; current: boolean }) {
  const [game, setGame] = useState<{ view: Held<"game">; choices: number[]; turn: Turn }>();
  const view = useRef<Held<"game"> | undefined>(undefined);
  const job = useJob();
  const { run } = job;
  const prompt = useRef<HTMLHeadingElement>(null);
  const log = useRef<HTMLOListElement>(null);

  useEffect(() => {
    setGame(undefined);
    run(async (watch) => {
      view.current = await Held.open("game", { ...subject.reading.model, claim: subject.index }, watch, view.current);
      setGame({ view: view.current, choices: [], turn: await view.current.ask("play", { choices: [] }, watch) });
    });
  }, [subject, run]);
  useLayoutEffect(() => {
    if (!game) return;
    prompt.current?.focus();
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [game]);

  const play = (choices: number[]) =>
    game && run(async (watch: Watch) => setGame({ ...game, choices, turn: await game.view.ask("play", { choices }, watch) }));
  const turn = game?.turn;
  const sideName = (side: number) => (turn?.sides.length === 2 ? ["Left", "Right"][side] : undefined);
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
      {game && turn && (
        <div class="game">
          <p class="rules">{turn.rules}</p>
          <div class="sides">
            {turn.sides.map(({ agent, view }, side) => (
              <section key={sideName(side) ?? agent} class="card stated">
                <h2>
                  {sideName(side) ?? "Process"} <span class="faint">{agent}</span>
                </h2>
                <FollowedScene scene={view} />
              </section>
            ))}
            {turn.formula && (
              <section class="card scroll">
                <h2>Formula</h2>
                <code>{turn.formula}</code>
                <code class="faint">{turn.legend?.join("\n")}</code>
              </section>
            )}
          </div>
          <section class="scroll" aria-label="Your move">
            <h2 ref={prompt} tabIndex={-1} class={turn.over ? "prompt over" : "prompt"}>
              {turn.prompt}
            </h2>
            {turn.choices.map((choice, i) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a choice is known by its place
              <button key={i} type="button" class="choice" onClick={() => play([...game.choices, i])}>
                <Described choice={choice} side={sideName(choice.side)} />
              </button>
            ))}
            {turn.more && <p class="faint">{count(turn.more, "more choice")} left out.</p>}
          </section>
          <ol class="log scroll" ref={log} aria-label="Moves so far">
            {turn.log.length === 0 && <li class="faint">No moves yet.</li>}
            {turn.earlier && <li class="faint">{count(turn.earlier, "earlier move")}</li>}
            {turn.log.map((entry, i) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the log only grows at its end
              <li key={i} class={entry.byUser ? "yours" : ""}>
                <b>{entry.byUser ? "You" : "Checker"}</b> <Described choice={entry} side={sideName(entry.side)} />
              </li>
            ))}
          </ol>
        </div>
      )}
    </>
  );
}

function Described({ choice: { text, view, formula }, side }: { choice: Choice; side?: string }) {
  return (
    <>
      {side && <span class="faint">{side} </span>}
      {text ? <code class="chip">{text}</code> : !formula && "stays as it is"}
      {view && <SceneView scene={view} brief />}
      {formula && (
        <code class={text ? "target" : ""}>
          {text ? "then " : ""}
          {formula}
        </code>
      )}
    </>
  );
}
