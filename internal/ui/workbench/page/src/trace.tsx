// The run of some evidence, played step by step on the graph and as a chart.

import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { call, type Step, type Trace } from "./api";
import type { Subject } from "./claims";
import { Held } from "./held";
import { count, Failure, useJob, Working } from "./job";
import { Lanes, type Row } from "./lanes";
import { type Mark, placesOf } from "./marks";
import { isStuck, Picture } from "./picture";
import { FetchedScene } from "./scene";
import { Stepper } from "./stepper";
import { type Edge, fetched, type Unfolding, useUnfolding } from "./unfolding";

interface Props {
  subject: Subject;
  /** Whether the editor still has the subject's text. */
  current: boolean;
  active: boolean;
  onMark: Mark;
}

/** A step that is shown. It is the one at index among all, and the run has taken so many of those when it stops after it. */
interface Stop {
  step: Step;
  index: number;
  taken: number;
}

/** A trace with its states, from the initial one. */
interface Path extends Trace {
  verdict: string;
  view: Held<"graph">;
  states: number[];
  stops: Stop[];
  /** How many of the stops come before the loop. */
  lead: number;
}

/** A long trace is shown a page of stops at a time. */
const page = 60;

/** The most states whose text one call gives. */
const mostTexts = 1000;

/** Passes over internal steps. Those that end the stem go with the stop before them, so that it is at the state of the evidence. */
function stopsOf({ steps, loop }: Trace) {
  const stem = steps.length - loop;
  const stops = steps.flatMap((step, index): Stop[] => (step.internal ? [] : [{ step, index, taken: index + 1 }]));
  const lead = stops.filter((stop) => stop.index < stem).length;
  const end = stops[lead - 1];
  if (end) end.taken = stem;
  return { stops, lead };
}

const takenAt = (path: Path, at: number) => path.stops[at - 1]?.taken ?? 0;
const lengthOf = (stops: Stop[]) => stops.filter(({ step }) => step.number).length;

function edgeAt({ states, steps }: Path, i: number): Edge | undefined {
  const [from, to, step] = [states[i], states[i + 1], steps[i]];
  return from === undefined || to === undefined || !step ? undefined : { from, to, step };
}

/** Gives how many steps have been taken at the start of a page, and at its end. */
function spanOf(path: Path, first: number) {
  const from = takenAt(path, first);
  const to = first + page < path.stops.length ? takenAt(path, first + page) : path.steps.length;
  return [from, Math.min(to, from + mostTexts - 1)] as const;
}

function pageOf(path: Path, first: number) {
  const [from, to] = spanOf(path, first);
  const pinned = path.steps.slice(from, to).flatMap((_, i) => edgeAt(path, from + i) ?? []);
  return { roots: path.states.slice(from, to + 1), pinned, opened: new Map<number, number>() };
}

/** The text of the states of a page, as the run reached them. */
interface Reached {
  path: Path;
  first: number;
  texts: string[];
}

/** Gives the states of the run the text that it reached them with. One that it is in twice has that of the current visit. */
function asReached(u: Unfolding, { path, first, texts }: Reached, taken: number): Unfolding {
  const known = new Map(u.known);
  for (const i of [...texts.keys(), taken - first]) {
    const [state, text] = [known.get(path.states[first + i] ?? -1), texts[i]];
    if (state && text !== undefined) known.set(state.number, { ...state, text });
  }
  return { ...u, known };
}

export function TracePane({ subject, current, active, onMark }: Props) {
  const [path, setPath] = useState<Path>();
  const [at, setAt] = useState(0);
  const [reached, setReached] = useState<Reached>();
  const [aside, setAside] = useState<number>();
  const { unfolding, error, show, update, unfold, fold } = useUnfolding();
  const job = useJob();
  const { run } = job;
  const view = useRef<Held<"graph"> | undefined>(undefined);

  useEffect(() => {
    setPath(undefined);
    setAt(0);
    run(async (watch) => {
      const claim = { ...subject.reading.model, claim: subject.index };
      const { trace, verdict, stop, fault } = subject.outcome?.trace ? subject.outcome : await call("verify", claim, watch);
      if (!trace) throw new Error(fault ?? `No evidence was found within the bounds${stop ? `: ${stop}` : "."}`);
      view.current = await Held.open("graph", { ...claim, right: trace.right }, watch, view.current);
      const steps = trace.steps.map(({ label, choice, hidden }) => ({ label, choice, hidden }));
      const states = await view.current.ask("follow", { steps }, watch);
      const found = { ...trace, ...stopsOf(trace), verdict, view: view.current, states };
      // The summary speaks of the last state.
      const ends = await view.current.ask("states", { states: found.states.slice(-1) }, watch);
      const known = new Map(ends.map((end) => [end.number, end]));
      show(await fetched({ view: view.current, known, ...pageOf(found, 0) }, watch));
      setPath(found);
    });
  }, [subject, run, show]);

  const first = Math.floor(Math.max(0, at - 1) / page) * page;
  useEffect(() => {
    if (!path) return;
    update(async (u) => {
      const [from, to] = spanOf(path, first);
      setReached({ path, first: from, texts: await path.view.ask("reached", { first: from, last: to }) });
      return { ...u, ...pageOf(path, first) };
    });
  }, [path, first, update]);
  useEffect(() => {
    if (active) onMark(subject.reading, placesOf(path?.stops[at - 1]?.step));
  }, [active, subject, path, at, onMark]);
  const chart = useMemo(() => path && chartOf(path), [path]);

  const last = path?.stops.length ?? 0;
  const taken = path ? takenAt(path, at) : 0;
  const goTo = (step: number) => {
    setAt(Math.min(Math.max(step, 0), last));
    setAside(undefined);
  };
  const selected = aside ?? path?.states[taken] ?? 0;
  const told = unfolding && reached && reached.path === path ? asReached(unfolding, reached, taken) : undefined;
  const state = told?.known.get(selected);
  const isOnRun = path?.states[taken] === selected;
  const askForScene = useCallback(
    async (signal: AbortSignal) => {
      if (!path) return { rows: [] };
      if (isOnRun) return path.view.ask("stop", { since: at > 0 ? takenAt(path, at - 1) : 0, taken }, { signal });
      return path.view.ask("state", { state: selected }, { signal });
    },
    [path, isOnRun, at, taken, selected],
  );
  return (
    <>
      <div class="bar">
        <h2>“{subject.reading.claims[subject.index]?.title}”</h2>
        <Working job={job} />
        {path && <span id="story">{summary(path, isStuck(unfolding?.known.get(path.states.at(-1) ?? -1)))}</span>}
      </div>
      {!current && <p class="notice">The model has changed since this trace was found.</p>}
      <Failure text={job.error ?? error} />
      {path?.notes && <code class="notes scroll">{path.notes.join("\n")}</code>}
      {path && unfolding && chart && (
        <>
          {last > 0 && (
            <Stepper
              noun="Step"
              at={at}
              first={0}
              last={last}
              again={path.lead < last ? path.lead + 1 : undefined}
              counted={[lengthOf(path.stops.slice(0, at)), lengthOf(path.stops)]}
              onChoose={goTo}
            />
          )}
          <div class="split">
            <Picture
              id="trace"
              title={subject.reading.claims[subject.index]?.title ?? ""}
              unfolding={told ?? unfolding}
              initial={0}
              selected={selected}
              taken={edgeAt(path, path.stops[at - 1]?.index ?? -1)}
              onSelect={setAside}
              onUnfold={unfold}
              onFold={fold}
            />
            {last > 0 && <Lanes label="Sequence chart" {...chart} at={at - 1} onChoose={(row) => goTo(row + 1)} />}
          </div>
          <section class="details single stated" aria-label="State">
            <h2>
              State #{selected}
              {isStuck(state) && <span class="bad"> is a deadlock</span>}
            </h2>
            <FetchedScene ask={askForScene} />
          </section>
        </>
      )}
    </>
  );
}

function summary({ verdict, stops, lead, loop, branches }: Path, endsStuck: boolean) {
  const length = lengthOf(stops.slice(0, lead));
  const where = lead > 0 ? `after ${count(length, "step")}` : "at the start";
  if (lead < stops.length) return `is ${verdict}: ${where}, ${count(lengthOf(stops.slice(lead)), "step")} can repeat for ever.`;
  if (loop > 0) return `is ${verdict}: ${where}, nothing more need happen.`;
  if (branches) return `is ${verdict}. No single path shows that from ${length > 0 ? `step ${length}` : "the start"} on; its game does.`;
  return `is ${verdict}${endsStuck ? `: a deadlock ${where}` : `, as is settled ${where}`}.`;
}

/** Gives a lane to each component that takes part, and one to the world outside if it does. */
function chartOf({ stops, lanes, lead }: Path) {
  const active = [...new Set(stops.flatMap(({ step }) => step.lanes))].sort((a, b) => a - b);
  const rows = stops.map(({ step }): Row => {
    const [from = 0, to = 0] = step.lanes.map((component) => active.indexOf(component));
    return { number: step.number, from, to, text: step.text, kind: step.label === "tau" ? "silent" : "" };
  });
  const names = active.map((component) => lanes[component] ?? "environment");
  return { lanes: names, total: rows.length, rowAt: (index: number) => rows[index], loop: lead < rows.length ? lead : undefined };
}
