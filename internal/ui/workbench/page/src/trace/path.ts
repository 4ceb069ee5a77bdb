// A trace that a graph has followed, as a list of stops: the moments at which the page can show it.

import type { Chart } from "../chart/sheet";
import type { Subject } from "../claims/claims";
import type { Ending, Party, State, Step, StepToFollow, Trace, Watch } from "../common/api";
import { Held } from "../common/held";
import type { Edge } from "../graph/unfolding";

/** The start, or the moment after a step that is not internal. */
interface Stop {
  step?: Step;
  /** How many steps have been taken, with the internal ones. */
  taken: number;
  /** How many of those have a number. */
  length: number;
}

export interface Path extends Trace {
  view: Held<"graph">;
  /** The state before each step, and after the last. */
  states: number[];
  stops: Stop[];
  /** The stop at the state of the evidence: the one before the loop, or else the last. */
  lead: number;
  /** The last state. */
  last?: State;
  ending: Ending;
  /** Whether the graph tells the state of the evidence otherwise than the evidence does. */
  endsInOtherWords: boolean;
}

/** Internal steps that end the stem or the loop go with the stop before them, so that it is at the state of the evidence. */
function stopsOf({ steps, loop }: Trace) {
  const stem = steps.length - loop;
  let stop: Stop = { taken: 0, length: 0 };
  const stops = [stop];
  let lead = 0;
  for (const [index, step] of steps.entries()) {
    if (!step.internal) {
      stop = { step, taken: index + 1, length: step.number ?? stop.length };
      stops.push(stop);
    }
    if (index + 1 === stem) lead = stops.length - 1;
    if (index + 1 === stem || (index + 1 === steps.length && stops.length - 1 > lead)) stop.taken = index + 1;
  }
  return { stops, lead };
}

/** An action matters only if it is hidden without a partner, and it can be long. */
function toFollow({ label, choice, way, hidden, sender, receiver }: Step, lanes: string[]): StepToFollow {
  const needsAction = hidden !== undefined && !(sender && receiver);
  const named = (party?: Party) =>
    party && { name: lanes[party.component], position: party.position, action: needsAction ? party.action : undefined };
  return { label, choice, way, hidden, sender: named(sender), receiver: named(receiver) };
}

export async function follow({ reading, index }: Subject, trace: Trace, watch: Watch, replaced?: Held<"graph">): Promise<Path> {
  const claim = { ...reading.model, claim: index };
  const view = await Held.open("graph", { ...claim, right: trace.right }, watch, replaced);
  const states = await view.ask("follow", { steps: trace.steps.map((step) => toFollow(step, trace.lanes)) }, watch);
  const [last] = await view.ask("states", { states: states.slice(-1) }, watch);
  const ending = trace.loop > 0 || trace.branches ? "other" : await view.ask("ending", claim, watch);
  const stem = trace.steps.length - trace.loop;
  const [told] = await view.ask("reached", { first: stem, last: stem }, watch);
  return { ...trace, ...stopsOf(trace), view, states, last, ending, endsInOtherWords: told !== trace.end.text };
}

export const takenAt = (path: Path, at: number) => path.stops[at]?.taken ?? 0;
export const lengthAt = (path: Path, at: number) => path.stops[at]?.length ?? 0;
export const stateAt = (path: Path, at: number) => path.states[takenAt(path, at)] ?? 0;
export const blamesDeadlock = (path: Path) => path.ending === "deadlock" || path.stays === true;
export const lastStop = (path: Path) => path.stops.length - 1;

/** Gives the edges that lead from one stop to a later one. Each passes over the internal steps beside its own. */
export function edgesBetween(path: Path, first: number, last: number): Edge[] {
  return path.stops.slice(first + 1, last + 1).flatMap(({ step }, i) => {
    return step ? { from: stateAt(path, first + i), to: stateAt(path, first + i + 1), step } : [];
  });
}

/** Gives a lane to each component that takes part, and one to the world outside if it does. Row i leads to stop i + 1. */
export function chartOf({ stops, lanes, briefs, lead }: Path): Chart {
  const steps = stops.flatMap(({ step }) => step ?? []);
  const active = [...new Set(steps.flatMap((step) => step.lanes))].sort((a, b) => a - b);
  const columns = new Map(active.map((component, column) => [component, column]));
  const namesIn = (names: string[]) => active.map((component) => names[component] ?? "environment");
  return {
    lanes: namesIn(lanes),
    briefs: namesIn(briefs),
    rows: steps.map(({ number, text, label, lanes: [from, to] }) => {
      return { number, text, from: columns.get(from) ?? 0, to: columns.get(to) ?? 0, kind: label === "tau" ? "silent" : "" };
    }),
    loop: lead < steps.length ? lead : undefined,
  };
}
