// Between the server's lines and columns and the editor's offsets. A column counts code points, and an offset UTF-16 units.

import { type ChangeSpec, Text } from "@codemirror/state";
import type { Point } from "../common/api";

export interface Range {
  from: number;
  to: number;
}

export const linesOf = (text: string) => Text.of(text.split(/\r\n?|\n/));

export function offsetOf(text: Text, point: Point) {
  const line = text.line(Math.min(Math.max(point.line, 1), text.lines));
  let offset = 0;
  for (let column = 1; column < point.column && offset < line.length; column++) {
    offset += (line.text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return line.from + offset;
}

export function pointOf(text: Text, offset: number): Point {
  const line = text.lineAt(offset);
  return { line: line.number, column: [...line.text.slice(0, offset - line.from)].length + 1 };
}

/** How far a prefix's closing bracket is looked for. */
const longestPrefix = 2000;

/** A string, a comment or a bracket. */
const bracketing = /"(?:\\.|[^"\n])*"|(?<![\w)\]])'(?:\\.|[^'\n])*'|\/\/.*|\/\*[\s\S]*?\*\/|[[\]()]/g;

/** Gives the length of the brackets, such as [i](x, y), that a text starts with. */
function bracketsAtStart(text: string) {
  let length = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(bracketing)) {
    const opens = token === "(" || token === "[";
    if (depth === 0 && (index > length || !opens)) break;
    if (opens) depth++;
    if (token === ")" || token === "]") depth--;
    if (depth === 0) length = index + 1;
  }
  return length;
}

/** Gives the word at a point, with the brackets that follow it. */
export function rangeAt(text: Text, point: Point, word: RegExp): Range {
  const from = offsetOf(text, point);
  const rest = text.sliceString(from, from + longestPrefix);
  const name = rest.match(word)?.[0] ?? rest.match(/^\S/u)?.[0] ?? "";
  return { from, to: from + name.length + bracketsAtStart(rest.slice(name.length)) };
}

/** Gives the one change that makes a text, which starts at an offset, into another. */
function changeOf(before: string, after: string, offset: number): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: offset + head, to: offset + before.length - tail, insert: after.slice(head, after.length - tail) };
}

/** Gives small changes that make one text into another, so that the cursor stays by its word. A layout keeps the number of words. */
export function changesBetween(before: string, after: string): ChangeSpec {
  const [pieces, others] = [before.split(/(\w+)/), after.split(/(\w+)/)];
  if (pieces.length !== others.length) return changeOf(before, after, 0);
  const changes: ChangeSpec[] = [];
  let offset = 0;
  for (const [i, piece] of pieces.entries()) {
    if (piece !== others[i]) changes.push(changeOf(piece, others[i] ?? "", offset));
    offset += piece.length;
  }
  return changes;
}
