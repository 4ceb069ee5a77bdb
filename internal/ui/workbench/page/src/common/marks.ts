// The places in the source that a view points at.

import type { Point, Step } from "./api";
import type { Reading } from "./reading";

export interface Place extends Point {
  file: string;
}

/** A place that no run uses, with the words that say so. */
export interface Shade extends Place {
  why: string;
}

export const fileLabel = (file: string) => file.replace(/^example:/, "");

/** Gives file:line:column, without the file if that is the model's own, and without what is not known. */
export function placeLabel({ file, line, column }: Place, own: string) {
  return [file !== own && fileLabel(file), line, column].filter(Boolean).join(":");
}

/** Gives the place of a file:line:column, or none. */
export function placeOf(position?: string): Place[] {
  const [, file, line, column] = position?.match(/^(.*):(\d+):(\d+)$/) ?? [];
  return file ? [{ file, line: Number(line), column: Number(column) }] : [];
}

/** Gives the prefixes that take a step. Both ends of a thread's step are at one place. */
export function placesOf(step?: Step): Place[] {
  return [...new Set([step?.sender?.position, step?.receiver?.position])].flatMap(placeOf);
}

/** Marks places of one reading. They are shown only while the editor has that very text. */
export type Mark = (reading: Reading, places: Place[]) => void;
