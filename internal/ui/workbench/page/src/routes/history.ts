// Linda histories. See history.go, moments.go and mismatches.go.

import type { Span } from "./graph";

export interface LindaEvent {
  index: number;
  line: number;
  instance: string;
  lane: number;
  kind: string;
  action: string;
  brief: string;
  mismatch: boolean;
}

export interface Mismatch {
  event: LindaEvent;
  view: string;
  file: string;
  found: Span[];
  fields: number[];
  expected: { text: string; marked: Span[]; line: number; column: number }[];
}

export interface HistoryRequest {
  source: "served" | "sample" | "picked";
  files: Record<string, string>;
  replaces?: string;
}

export interface History {
  view: string;
  name: string;
  version: string;
  events: number;
  firstLine: number;
  lastLine: number;
  lanes: string[];
  checked: string[];
  unchecked: string[];
  found: number;
  mismatches: Mismatch[];
  undecided: boolean;
  specs: Record<string, string>;
  warnings: string[];
  moreWarnings: number;
}

export interface Moment {
  at: number;
  events: LindaEvent[];
  action: string;
  spec: string;
  mismatches: Mismatch[];
  tuples: number;
  contents: { tuple: string; copies: number; put: number }[];
  waiting: LindaEvent[];
  waiters: number;
}

export interface HistoryCalls {
  history: [HistoryRequest, History];
  historyVersion: [object, string];
  moment: [{ view: string; at: number }, Moment];
  events: [{ view: string; at: number }, LindaEvent[]];
  line: [{ view: string; line: number }, LindaEvent];
  search: [{ view: string; text: string; from: number; backward: boolean }, { at: number; rank: number; matches: number }];
}
