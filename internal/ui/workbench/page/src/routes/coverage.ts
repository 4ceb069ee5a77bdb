// See coverage.go.

import type { Model } from "./files";

export interface Gaps {
  sites: { position: string; text: string; agent?: string }[];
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

export interface CoverageCalls {
  coverage: [Model & { whole?: boolean }, Coverage];
}
