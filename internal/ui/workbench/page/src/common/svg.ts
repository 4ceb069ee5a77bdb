// Exporting a drawing as an SVG file, which has no page around it.

import { download } from "./files";

/** Replaces what XML cannot hold, and a model's strings can: control characters, lone surrogates and two non-characters. */
const xmlSafe = (text: string) => text.replace(/[^\P{Cc}\t\n]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");

/** Makes a text fit to stand between tags, or in an attribute in double quotes. */
export const escaped = (text: string) => xmlSafe(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Replaces each var(--name, colour) of a style sheet by its colour. */
export const withOwnColours = (style: string) => style.replace(/var\([^,]*, ([^)]*)\)/g, "$1");

/** Gives a name that any file system takes. Sixty letters of four bytes each stay within 255 bytes. */
function fileNameOf(title: string) {
  const words = title.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ["picture"];
  return `${[...words.join("-")].slice(0, 60).join("").replace(/-$/, "")}.svg`;
}

/** Downloads the markup of a drawing, under a name that is made from its title. */
export function exportSvg(title: string, markup: string) {
  download(fileNameOf(title), xmlSafe(markup), "image/svg+xml");
}
