// Graphs and their states. See graph.go and scenes.go.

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
}

export interface State {
  number: number;
  text: string;
  components?: string[];
  members?: number;
  moves: Move[];
  more?: number;
  fault?: string;
  deadlock?: boolean;
}

export interface Span {
  text: string;
  mark?: "changed" | "gone" | "omitted";
}

export interface Scene {
  rows: { name?: string; parts: Span[][] }[];
  more?: number;
}

export interface GraphCalls {
  graph: [Model & { agent?: string; claim?: number; right?: boolean; quotient?: string; replaces?: string }, Graph];
  states: [{ view: string; states: number[] }, State[]];
  follow: [{ view: string; steps: StepToFollow[] }, number[]];
  reached: [{ view: string; first: number; last: number }, string[]];
  state: [{ view: string; state: number; from?: number }, Scene];
  stop: [{ view: string; since: number; taken: number }, Scene];
}
