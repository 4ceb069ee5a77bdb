// What the editor's aids share: a way to ask the server about a place, and to show its answer there.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { closeHoverTooltips, EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { Definition, Model, Question } from "../common/api";
import type { Place } from "../common/marks";
import { pointOf } from "./ranges";

/** What the aids of one editor need of the page. */
export interface Assistant {
  /** The editor's file: the model's own, or one that it imports. */
  file: string;
  /** Gives the model as it was last read, if it has been. */
  model: () => Model | undefined;
  goTo: (place: Place) => void;
}

export function questionAt({ file, model }: Assistant, { doc }: EditorState, offset: number): Question | undefined {
  const read = model();
  return read && { ...read, text: file === read.name ? doc.toString() : read.text, file, ...pointOf(doc, offset) };
}

export function element(tag: "div" | "span" | "p" | "code" | "button", className: string, ...children: (Node | string)[]) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function description({ kind, head, comment }: Definition) {
  const title = element("p", "", element("code", "", head));
  if (!head.startsWith(`${kind} `)) title.append(element("span", "faint", ` · ${kind}`));
  return element("div", "description", title, ...(comment ? [element("p", "", comment)] : []));
}

const setNote = StateEffect.define<Tooltip | null>();
const note = StateField.define<Tooltip | null>({
  create: () => null,
  update(last, change) {
    const effect = change.effects.find((e) => e.is(setNote));
    if (effect) return effect.value;
    return change.docChanged || change.selection ? null : last;
  },
  provide: (self) => showTooltip.from(self),
});

/** Shows a note at an offset, until the cursor moves, the focus leaves or Escape is pressed. */
export function tell(view: EditorView, pos: number, content: Node | string) {
  const dom = element("div", "note", typeof content === "string" ? element("p", "description", content) : content);
  dom.role = "status";
  view.dispatch({ effects: [closeHoverTooltips, setNote.of({ pos, above: true, create: () => ({ dom }) })] });
}

export const hasNote = (view: EditorView) => view.state.field(note) !== null;

function closeNote(view: EditorView) {
  if (!hasNote(view)) return false;
  view.dispatch({ effects: setNote.of(null) });
  return true;
}

export const notes = [
  note,
  keymap.of([{ key: "Escape", run: closeNote }]),
  EditorView.focusChangeEffect.of((_, focused) => (focused ? null : setNote.of(null))),
];
