// What the editor draws on its text, and how it brings that into view.

import { countColumn, EditorSelection, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Range } from "./ranges";

/** Makes a set of decorations that is given from outside. An edit ends it, since it was about the text before. */
function layer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (last, change) => change.effects.find((e) => e.is(replace))?.value ?? (change.docChanged ? Decoration.none : last),
    provide: (self) => EditorView.decorations.from(self),
  });
  const draw = (view: EditorView, ranges: (Range & { look: Decoration })[]) => {
    const decorations = ranges.filter(({ from, to }) => from < to).map(({ from, to, look }) => look.range(from, to));
    view.dispatch({ effects: replace.of(Decoration.set(decorations, true)) });
  };
  return { field, draw };
}

export const marking = layer();
export const shading = layer();

/** In characters. */
const deepestHang = 12;

/** Wraps long lines, and sets their rest further in than their start. */
export const wrapping = [
  EditorView.lineWrapping,
  EditorView.decorations.of(({ state: { doc, tabSize }, viewport }) => {
    const hangs = [];
    for (let n = doc.lineAt(viewport.from).number; n <= doc.lineAt(viewport.to).number; n++) {
      const { text, from } = doc.line(n);
      const hang = Math.min(countColumn(text, tabSize, text.search(/\S|$/)) + 4, deepestHang);
      hangs.push(Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }).range(from));
    }
    return Decoration.set(hangs);
  }),
];

/** Scrolls some ranges into view, or the first of them if they do not fit together. */
export function reveal(view: EditorView, ranges: Range[]) {
  const [first] = ranges;
  if (!first) return;
  const all = { from: Math.min(...ranges.map((r) => r.from)), to: Math.max(...ranges.map((r) => r.to)) };
  const { top, bottom, height } = view.scrollDOM.getBoundingClientRect();
  // Lines far from the view have only estimated heights. The editor measures them as it scrolls, and favours a range's head.
  const mayFit = view.lineBlockAt(all.to).bottom - view.lineBlockAt(all.from).top < 1.5 * height;
  const { from, to } = mayFit ? all : first;
  const isRendered = view.viewport.from <= from && to <= view.viewport.to;
  if (isRendered && (view.coordsAtPos(from)?.top ?? top) > top && (view.coordsAtPos(to, -1)?.bottom ?? bottom) < bottom) return;
  const range = first.from === from ? EditorSelection.range(to, from) : EditorSelection.range(from, to);
  view.dispatch({ effects: EditorView.scrollIntoView(range, { y: "center", yMargin: 40 }) });
}

/** Keeps the cursor in view when the editor shrinks, as it does when a problem is listed below it. */
export const keepingCursor = ViewPlugin.define((view) => {
  let lastBottom = 0;
  const observer = new ResizeObserver(() => {
    const { head } = view.state.selection.main;
    const { bottom } = view.scrollDOM.getBoundingClientRect();
    const cursor = view.hasFocus ? view.coordsAtPos(head) : null;
    if (cursor && cursor.bottom > bottom && cursor.top < lastBottom) view.dispatch({ effects: EditorView.scrollIntoView(head) });
    lastBottom = bottom;
  });
  observer.observe(view.scrollDOM);
  return { destroy: () => observer.disconnect() };
});
