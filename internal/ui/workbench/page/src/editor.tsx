// CodeMirror, with problems underlined and places marked.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "./api";
import { highlighting } from "./language";
import type { Place } from "./marks";

/** Gives the word at a place, with the brackets that follow it. A column counts code points. */
function rangeAt(text: Text, place: Omit<Place, "file">) {
  const line = text.line(Math.min(Math.max(place.line, 1), text.lines));
  const start = [...line.text].slice(0, Math.max(place.column - 1, 0)).join("").length;
  let end = start + (line.text.slice(start).match(/^(['?]?\w[\w']*|\S)/u)?.[0].length ?? 0);
  for (let depth = 0, at = end; at < line.length && (depth > 0 || /[[(]/.test(line.text.charAt(at))); at++) {
    depth += Number(/[[(]/.test(line.text.charAt(at))) - Number(/[\])]/.test(line.text.charAt(at)));
    if (depth === 0) end = at + 1;
  }
  return { from: line.from + start, to: line.from + end };
}

const setMarks = StateEffect.define<DecorationSet>();
const marked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((e) => e.is(setMarks))?.value ?? (change.docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

interface Props {
  /** The editor's key must change with it. */
  name: string;
  text: string;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  problems?: Problem[];
  marks?: Omit<Place, "file">[];
  /** The cursor goes here whenever this is a new object. */
  cursor?: Place;
}

export function Editor(props: Props) {
  const { text, problems, marks, cursor } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const { name, text, onChange } = latest.current;
    view.current = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [
        [lintGutter(), lineNumbers(), history(), bracketMatching(), highlighting(name), marked],
        keymap.of([...defaultKeymap.filter((k) => k.key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        EditorState.readOnly.of(!onChange),
        EditorView.contentAttributes.of({ "aria-label": `The text of ${name}` }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && state.doc.toString() !== latest.current.text) latest.current.onChange?.(state.doc.toString());
        }),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations: isolateHistory.of("full") });
  }, [text]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state || !problems) return;
    const found = problems.map(
      (p) => ({ ...rangeAt(state.doc, p), message: p.message, severity: p.warning ? "warning" : "error" }) as const,
    );
    view.current?.dispatch(setDiagnostics(state, found));
  }, [problems]);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc) return;
    const ranges = (marks ?? []).map((place) => rangeAt(doc, place)).filter(({ from, to }) => from < to);
    const decorations = ranges.map(({ from, to }) => Decoration.mark({ class: "marked" }).range(from, to));
    const scrolls = ranges.map(({ from }) => EditorView.scrollIntoView(from, { yMargin: 60 })).slice(0, 1);
    view.current?.dispatch({ effects: [setMarks.of(Decoration.set(decorations, true)), ...scrolls] });
  }, [marks]);

  useEffect(() => {
    if (!cursor || !view.current) return;
    view.current.dispatch({ selection: { anchor: rangeAt(view.current.state.doc, cursor).from }, scrollIntoView: true });
    view.current.focus();
  }, [cursor]);

  return <div class="editor" ref={parent} />;
}
