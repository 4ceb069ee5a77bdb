// The CCS of an imported project of CAAL, which its file holds as one string of JSON.

import type { Text } from "@codemirror/state";
import type { Point } from "../common/api";
import { linesOf, offsetOf, pointOf } from "./ranges";

export interface Unpacked {
  text: string;
  /** Moves a point of the file into the text. One that is outside the CCS goes to the nearer end. */
  move: <Item extends Point>(point: Item) => Item;
}

/** Gives nothing for a file that is no project, or is a damaged one. */
export function unpack(file: string): Unpacked | undefined {
  try {
    const { ccs } = JSON.parse(file);
    const strings = [...file.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"/g)];
    const found = strings.find(({ 0: quoted }, i) => strings[i - 1]?.[0] === '"ccs"' && JSON.parse(quoted) === ccs);
    return found && unpackAt(linesOf(file), found[0], ccs, file.slice(0, found.index));
  } catch {
    return undefined;
  }
}

function unpackAt(file: Text, quoted: string, text: string, before: string): Unpacked {
  const start = linesOf(before).length + 1;
  const move: Unpacked["move"] = (point) => {
    const upTo = quoted.slice(1, -1).slice(0, Math.max(offsetOf(file, point) - start, 0));
    // The point may be inside an escape.
    const whole = upTo.replace(/(\\u[0-9a-fA-F]{4}|\\[^u])|\\.*/g, "$1");
    const lines = linesOf(JSON.parse(`"${whole}"`));
    return { ...point, ...pointOf(lines, lines.length) };
  };
  return { text, move };
}
