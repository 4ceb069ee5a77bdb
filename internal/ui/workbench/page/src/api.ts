// The server's calls. The Go files of the folder above define what the fields mean.

export interface Model {
  name: string;
  text: string;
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
  imports: Record<string, string>;
  imported: string;
}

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

export interface Gaps {
  sites: { position: string; text: string }[];
  more: number;
}

export interface Coverage {
  summary: string;
  complete: boolean;
  stop?: string;
  fault?: string;
  unfired: Gaps;
  unentered: Gaps;
  unused: Gaps;
}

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

export interface Choice {
  side: number;
  text?: string;
  view?: Scene;
  formula?: string;
}

export interface Turn {
  rules: string;
  sides: { agent: string; view: Scene }[];
  formula?: string;
  legend?: string[];
  log: (Choice & { byUser: boolean })[];
  earlier?: number;
  prompt: string;
  over: boolean;
  choices: Choice[];
  more?: number;
}

export interface LindaEvent {
  index: number;
  line: number;
  instance: string;
  kind: string;
  action: string;
}

export interface Mismatch {
  event: LindaEvent;
  view: string;
  file: string;
  expected: { text: string; line: number; column: number }[];
}

export interface History {
  view: string;
  name: string;
  events: number;
  found: number;
  mismatches: Mismatch[];
  undecided: boolean;
  specs: Record<string, string>;
  warnings: string[];
}

export interface Moment {
  at: number;
  events: LindaEvent[];
  tuples: number;
  contents: { tuple: string; copies: number }[];
  waiting: LindaEvent[];
}

export interface Progress {
  states: number;
  transitions: number;
}

/** Each call's request and result. */
interface Calls {
  start: [object, Setting];
  open: [{ name: string } | { content: string }, Revision];
  save: [Revision, Revision & { conflict: boolean }];
  outline: [Model, Outline];
  format: [Model, Model];
  verify: [Model & { claim?: number; method?: string }, Outcome];
  coverage: [Model, Coverage];
  graph: [Model & { agent?: string; claim?: number; right?: boolean; quotient?: string; replaces?: string }, Graph];
  states: [{ view: string; states: number[] }, State[]];
  follow: [{ view: string; steps: Pick<Step, "label" | "choice" | "hidden">[] }, number[]];
  reached: [{ view: string; first: number; last: number }, string[]];
  state: [{ view: string; state: number; from?: number }, Scene];
  stop: [{ view: string; since: number; taken: number }, Scene];
  game: [Model & { claim: number; replaces?: string }, string];
  play: [{ view: string; choices: number[] }, Turn];
  history: [{ source: "served" | "sample" | "picked"; files?: Record<string, string>; replaces?: string }, History];
  moment: [{ view: string; at: number }, Moment];
}

export interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

let serving = "";

/** Asks what is served. A server that is started again on something else refuses the calls that follow. */
export async function start() {
  const setting = await call("start", {});
  serving = setting.serving;
  return setting;
}

/** Gives the results of a call as they come. */
export async function* results<Name extends keyof Calls>(name: Name, request: Calls[Name][0], watch: Watch = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { Serving: serving },
    body: JSON.stringify(request),
    signal: watch.signal,
  }).catch(() => {
    throw new Error("The server does not answer. Is ccscheck serve still running?");
  });
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const text of lines) {
      watch.signal?.throwIfAborted();
      const line: { progress?: Progress; result?: Calls[Name][1]; error?: string } = JSON.parse(text);
      if (line.error) throw new Error(line.error);
      if (line.progress) watch.onProgress?.(line.progress);
      if (line.result !== undefined) yield line.result;
    }
  }
}

/** Gives the one result of a call. */
export async function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0], watch: Watch = {}) {
  const [result] = await Array.fromAsync(results(name, request, watch));
  watch.signal?.throwIfAborted();
  if (result === undefined) throw new Error("The server gave no answer.");
  return result;
}
