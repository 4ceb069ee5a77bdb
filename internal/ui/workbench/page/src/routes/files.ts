// The served file, the examples, and the reading of a text. See served.go, picking.go, document.go and outline.go.

export interface Model {
  name: string;
  text: string;
  /** All that the text may import, unless it is the served one. */
  files?: Record<string, string>;
  constants?: Record<string, string>;
  imported?: string;
}

export interface Revision {
  text: string;
  version: string;
}

export interface Setting {
  serving: string;
  served: string;
  path: string;
  history: boolean;
  constants: Record<string, string> | null;
  examples: { name: string; summary: string }[];
}

export interface Problem {
  file: string;
  line: number;
  column: number;
  /** The end is the start itself if the problem lies between two tokens. */
  endLine: number;
  endColumn: number;
  message: string;
  warning: boolean;
}

export interface Claim {
  title: string;
  expected: boolean;
  agent: string;
  formula: boolean;
  runs: boolean;
  playable: boolean;
}

export interface Outline {
  problems: Problem[];
  claims: Claim[];
  agents: string[];
  processes?: string[];
  imports: Record<string, string>;
  imported: string;
  constants: { name: string; value: string }[];
  versions: Record<string, string>;
  missing: string[];
}

export interface Picked {
  files: Record<string, string>;
  mains: string[];
}

export interface FilesCalls {
  start: [object, Setting];
  open: [{ name: string; known?: string }, Revision];
  editable: [Model, Model];
  pick: [{ files: Record<string, string> }, Picked];
  save: [Revision, Revision & { conflict: boolean }];
  versions: [{ names: string[] }, Record<string, string>];
  outline: [Model, Outline];
}
