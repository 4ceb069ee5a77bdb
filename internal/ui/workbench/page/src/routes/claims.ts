// Verdicts and their runs. See claims.go.

import type { Model } from "./files";

export interface Party {
  component: number;
  action: string;
  position: string;
}

export interface Step {
  label: string;
  choice: number;
  hidden?: string;
  sender?: Party;
  receiver?: Party;
  text: string;
  number?: number;
  internal?: boolean;
  lanes: [number, number];
}

export interface Trace {
  lanes: string[];
  steps: Step[];
  loop: number;
  branches: boolean;
  notes?: string[];
  right?: boolean;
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
  trace?: Trace;
  notes?: string[];
}

export interface ClaimsCalls {
  verify: [Model & { claim?: number; method?: string }, Outcome];
}
