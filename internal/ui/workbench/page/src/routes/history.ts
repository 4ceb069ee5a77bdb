// Linda histories. See history.go.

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

export interface HistoryCalls {
  history: [{ source: "served" | "sample" | "picked"; files?: Record<string, string>; replaces?: string }, History];
  moment: [{ view: string; at: number }, Moment];
}
