// What a name stands for, and the way to its definition.

import { closeHoverTooltips, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { call, type Meaning } from "../common/api";
import { fileLabel } from "../common/marks";
import { type Assistant, description, element, hasNote, questionAt, tell } from "./assist";
import { offsetOf } from "./ranges";

export function names(assistant: Assistant) {
  /** Gives nothing if the text has changed by the time of the answer. */
  const meaningAt = async (view: EditorView, offset: number) => {
    const { state } = view;
    const question = questionAt(assistant, state, offset);
    const meaning = question && (await call("meaning", question, { now: true }));
    return view.state.doc === state.doc ? meaning : undefined;
  };

  /** From one of several definitions, this leads to the next. */
  const follow = (view: EditorView, offset: number, { name, definitions }: Meaning) => {
    const here = definitions.findIndex((d) => d.file === assistant.file && d.line === name?.start.line && d.column === name.start.column);
    const next = definitions[(here + 1) % definitions.length];
    view.dispatch({ effects: closeHoverTooltips });
    if (next) assistant.goTo(next);
    else tell(view, offset, name ? `The model has no definition of this ${name.kind}.` : "There is no known name here.");
  };

  const card = (view: EditorView, offset: number, meaning: Meaning) => {
    if (!meaning.name) return undefined;
    const card = description(meaning.name);
    const [first, ...others] = meaning.definitions;
    if (!first) return card;
    const place = others.length > 0 ? `${others.length + 1} places` : `${fileLabel(first.file)}:${first.line}`;
    const link = element("button", "link", `Go to ${place} (F12)`);
    link.onmousedown = (event) => event.preventDefault(); // the editor keeps the focus, and so its note
    link.onclick = () => follow(view, offset, meaning);
    card.append(link);
    return card;
  };

  const explain = (view: EditorView, offset: number, meaning: Meaning) =>
    tell(view, offset, card(view, offset, meaning) ?? "There is no known name here.");

  /** Makes a command that acts on the name at an offset, or else at the cursor. */
  const command =
    (act: typeof follow) =>
    (view: EditorView, offset = view.state.selection.main.head) => {
      meaningAt(view, offset).then(
        (meaning) => meaning && act(view, offset, meaning),
        (error: Error) => tell(view, view.state.selection.main.head, error.message),
      );
      return true;
    };

  const hover = async (view: EditorView, offset: number) => {
    const meaning = await meaningAt(view, offset).catch(() => undefined); // the keys say what is wrong
    const dom = meaning && card(view, offset, meaning);
    if (!dom || !meaning.name || hasNote(view)) return null;
    const { doc } = view.state;
    return { pos: offsetOf(doc, meaning.name.start), end: offsetOf(doc, meaning.name.end), above: true, create: () => ({ dom }) };
  };

  return [
    hoverTooltip(hover, { hideOnChange: true }),
    keymap.of([
      { key: "F12", run: (view) => command(follow)(view) },
      { key: "Mod-i", run: (view) => command(explain)(view) },
    ]),
    EditorView.domEventHandlers({
      click(event, view) {
        const offset = view.posAtCoords(event);
        return (event.ctrlKey || event.metaKey) && offset !== null && command(follow)(view, offset);
      },
    }),
  ];
}
