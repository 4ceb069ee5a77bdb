// Graphs and their states. See graph.go, quotient.go, follow.go and scenes.go.

import type { Step, StepToFollow } from "./claims";
import type { Model } from "./files";

export interface Graph {
  view: string;
  initial: number;
  states?: number;
  classes?: number;
}

export interface Move extends Step {
  to: number;
  fault?: string;
  who?: string;
}

export interface Fate {
  kind: "diverges" | "deadlocks" | "ends" | "rests";
  text: string;
}

export interface State {
  number: number;
  text: string;
  rows?: string[];
  agent?: string;
  members?: number;
  moves: Move[];
  more?: number;
  fault?: string;
  deadlock?: boolean;
  ended?: boolean;
  fates?: Fate[];
}

export interface Span {
  text: string;
  mark?: "changed" | "gone" | "omitted";
}

export interface Scene {
  rows: { name?: string; brief?: string; parts: Span[][] }[];
  more?: number;
}

export interface GraphCalls {
  graph: [Model & { agent?: string; claim?: number; right?: boolean; quotient?: string; replaces?: string }, Graph];
  states: [{ view: string; states: number[] }, State[]];
  follow: [{ view: string; steps: StepToFollow[] }, number[]];
  reached: [{ view: string; first: number; last: number }, string[]];
  state: [{ view: string; state: number; from?: number; fate?: Fate["kind"]; all?: boolean }, Scene];
  stop: [{ view: string; since: number; taken: number; all?: boolean }, Scene];
  changes: [{ view: string; steps: [number, number][] }, string[][]];
  moves: [{ view: string; state: number; first: number }, Move[]];
}
