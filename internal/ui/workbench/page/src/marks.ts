// The places in the source that a view points at.

import type { Step } from "./api";
import type { Reading } from "./reading";

export interface Place {
  file: string;
  line: number;
  column: number;
}

/** Gives the place of a file:line:column, or none. */
export function placeOf(position?: string): Place[] {
  const [, file, line, column] = position?.match(/^(.*):(\d+):(\d+)$/) ?? [];
  return file ? [{ file, line: Number(line), column: Number(column) }] : [];
}

/** Gives the prefixes that take a step. */
export function placesOf(step?: Step): Place[] {
  return [step?.sender, step?.receiver].flatMap((party) => placeOf(party?.position));
}

/** Marks places of one reading. They are shown only while the editor has that very text. */
export type Mark = (reading: Reading, places: Place[]) => void;
