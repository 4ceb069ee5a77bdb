// The room that a text takes in a chart, whose font has a fixed width.

/** In pixels. */
export const cellWidth = 7.3;

/** Counts the cells of a text. It errs on the wide side. */
export const cellsOf = (text: string) => text.length + (text.match(/[\u1100-\u11ff\u2600-\ud7ff\uf900-\uffff]/g)?.length ?? 0);

/** Breaks a text into lines of at most so many cells, after a comma or a space if there is one. */
export function wrapped(text: string, most: number) {
  if (cellsOf(text) <= most) return [text];
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(/(?<=[, ])/)) {
    for (const piece of cellsOf(word) > most ? [...word] : [word]) {
      if (cellsOf(line + piece) > most) {
        lines.push(line);
        line = "";
      }
      line += piece;
    }
  }
  return [...lines, line];
}
