// The evidence for a formula, played step by step on the graph and as a chart.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { call, type Step, type Trace } from "./api";
import type { Subject } from "./claims";
import { type Place, placesOf } from "./editor";
import { count, Failure, useJob, Working } from "./job";
import { Lanes, type Row, Stepper } from "./lanes";
import { isStuck, Picture } from "./picture";
import { type Edge, fetched, useUnfolding } from "./unfolding";

interface Props {
  subject: Subject;
  /** Whether the editor still has the subject's text. */
  current: boolean;
  active: boolean;
  onMark: (places: Place[]) => void;
}

/** A trace with its states, from the initial one. */
interface Path extends Trace {
  verdict: string;
  states: number[];
}

/** A long trace is shown a page of steps at a time. */
const page = 60;

function edgeAt({ states, steps }: Path, i: number): Edge | undefined {
  const [from, to, step] = [states[i], states[i + 1], steps[i]];
  return from === undefined || to === undefined || !step ? undefined : { from, to, step };
}

function pageOf(path: Path, first: number) {
  const pinned = path.steps.slice(first, first + page).flatMap((_, i) => edgeAt(path, first + i) ?? []);
  return { roots: path.states.slice(first, first + page + 1), pinned, opened: new Map<number, number>() };
}

export function TracePane({ subject, current, active, onMark }: Props) {
  const [path, setPath] = useState<Path>();
  const [at, setAt] = useState(0);
  const [aside, setAside] = useState<number>();
  const { unfolding, error, show, update, toggle } = useUnfolding();
  const job = useJob();
  const { run } = job;
  const view = useRef<string | undefined>(undefined);

  useEffect(() => {
    setPath(undefined);
    setAt(0);
    run(async (watch) => {
      const claim = { ...subject.reading.model, claim: subject.index };
      const { trace, verdict, stop, fault } = subject.outcome?.trace ? subject.outcome : await call("verify", claim, watch);
      if (!trace) throw new Error(fault ?? `No evidence was found within the bounds${stop ? `: ${stop}` : "."}`);
      view.current = (await call("graph", { ...claim, replaces: view.current }, watch)).view;
      const steps = trace.steps.map(({ label, choice, hidden }) => ({ label, choice, hidden }));
      const found = { ...trace, verdict, states: await call("follow", { view: view.current, steps }, watch) };
      // The summary speaks of the last state.
      const ends = await call("states", { view: view.current, states: found.states.slice(-1) }, watch);
      const known = new Map(ends.map((end) => [end.number, end]));
      show(await fetched({ view: view.current, known, ...pageOf(found, 0) }, watch));
      setPath(found);
    });
  }, [subject, run, show]);

  const first = Math.floor(Math.max(0, at - 1) / page) * page;
  useEffect(() => path && update((u) => ({ ...u, ...pageOf(path, first) })), [path, first, update]);
  useEffect(() => {
    if (active) onMark(current ? placesOf(path?.steps[at - 1]) : []);
  }, [active, current, path, at, onMark]);
  const chart = useMemo(() => path && chartOf(path, first), [path, first]);

  const last = path?.steps.length ?? 0;
  const goTo = (step: number) => {
    setAt(Math.min(Math.max(step, 0), last));
    setAside(undefined);
  };
  const selected = aside ?? path?.states[at] ?? 0;
  const state = unfolding?.known.get(selected);
  return (
    <>
      <div class="bar">
        <h2>“{subject.reading.claims[subject.index]?.title}”</h2>
        <Working job={job} />
        {path && <span id="story">{summary(path, isStuck(unfolding?.known.get(path.states[last] ?? -1)))}</span>}
      </div>
      {!current && <p class="notice">The model has changed since this trace was found.</p>}
      <Failure text={job.error ?? error} />
      {path?.notes && <code class="notes scroll">{path.notes.join("\n")}</code>}
      {path && unfolding && chart && (
        <>
          {last > 0 && (
            <Stepper noun="Step" at={at} first={0} last={last} again={path.loop ? last - path.loop + 1 : undefined} onChoose={goTo} />
          )}
          <div class="split">
            <Picture
              id="trace"
              unfolding={unfolding}
              initial={0}
              selected={selected}
              taken={edgeAt(path, at - 1)}
              onSelect={setAside}
              onToggle={(number) => {
                toggle(number, number === selected);
                setAside(number);
              }}
            />
            {last > 0 && <Lanes label="Sequence chart" {...chart} at={at} onChoose={goTo} />}
          </div>
          <section class="details scroll single" aria-label="State">
            <h2>
              State #{selected}
              {isStuck(state) && <span class="bad"> is a deadlock</span>}
            </h2>
            <code>{state?.text}</code>
          </section>
        </>
      )}
    </>
  );
}

function summary({ verdict, steps, loop, branches }: Path, endsStuck: boolean) {
  const lead = steps.length - loop;
  const where = lead > 0 ? `after ${count(lead, "step")}` : "at the start";
  if (loop > 0) return `is ${verdict}: ${where}, ${count(loop, "step")} can repeat for ever.`;
  if (branches) return `is ${verdict}. No single path shows that from ${lead > 0 ? `step ${lead}` : "the start"} on; its game does.`;
  return `is ${verdict}${endsStuck ? `: a deadlock ${where}` : `, as is settled ${where}`}.`;
}

/** Gives a lane to each component that takes part in a page of steps, and one to the world outside if it does. */
function chartOf({ steps, lanes, loop }: Path, first: number) {
  const outside = -1;
  const ends = ({ label, sender, receiver }: Step) =>
    (label === "tau" ? [sender ?? receiver, receiver ?? sender] : [sender, receiver]).map((party) => party?.component ?? outside);
  const shown = steps.slice(first, first + page);
  const active = [...new Set(shown.flatMap(ends))].sort((a, b) => a - b);
  const rows = shown.map((step, i): Row => {
    const [from = 0, to = 0] = ends(step).map((component) => active.indexOf(component));
    const at = first + i + 1;
    const kind = `${step.label === "tau" ? "silent" : ""} ${at > steps.length - loop ? "loop" : ""}`;
    return { at, number: at, from, to, text: step.hidden ?? step.label, kind };
  });
  const names = active.map((component) => lanes[component] ?? "environment");
  const longest = Math.max(...rows.map((row) => row.text.length), ...names.map((name) => name.length));
  return { lanes: names, rows, width: Math.min(longest, 20) + 2 };
}
