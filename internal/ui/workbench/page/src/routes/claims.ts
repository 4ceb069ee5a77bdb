// Verdicts and their runs. See claims.go, traces.go and ending.go.

import type { Model } from "./files";
import type { Scene } from "./graph";

export interface Party {
  component: number;
  action: string;
  position: string;
}

export interface Step {
  label: string;
  choice: number;
  way?: number;
  hidden?: string;
  sender?: Party;
  receiver?: Party;
  text: string;
  number?: number;
  internal?: boolean;
  lanes: [number, number];
}

/** What a graph needs of a step, to take it again. */
export interface StepToFollow extends Pick<Step, "label" | "choice" | "way" | "hidden"> {
  sender?: { name?: string; position: string; action?: string };
  receiver?: StepToFollow["sender"];
}

export interface Trace {
  lanes: string[];
  briefs: string[];
  steps: Step[];
  loop: number;
  stays?: boolean;
  branches: boolean;
  notes?: string[];
  compares?: boolean;
  right?: boolean;
  end: { text: string; scene: Scene };
}

export interface Outcome {
  claim: number;
  verdict: "true" | "false" | "undecided";
  passed: boolean;
  method?: string;
  advice?: string[];
  states: number;
  seconds: number;
  stop?: string;
  fault?: string;
  warnings?: string[];
  difference?: string;
  translated?: boolean;
  trace?: Trace;
  notes?: string[];
  reasons?: { text: string; position: string }[];
}

export type Ending = "step" | "deadlock" | "moves" | "other";

export interface ClaimsCalls {
  verify: [Model & { claim?: number; method?: string }, Outcome];
  ending: [Model & { view: string; claim: number }, Ending];
}
