// CodeMirror, with problems underlined and places marked.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point, Problem } from "../common/api";
import type { Shade } from "../common/marks";
import { keepingCursor, marking, reveal, shading, wrapping } from "./decorations";
import { highlighting, wordOf } from "./language";
import { changesBetween, offsetOf, rangeAt } from "./ranges";

/** Points to scroll to. If they do not fit together, the first counts. */
export interface Sight {
  points: Point[];
  /** Whether the cursor and the focus go there too. */
  enter?: boolean;
}

interface Props {
  /** The editor's key must change with it. */
  name: string;
  text: string;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  problems?: Problem[];
  marks?: Point[];
  shades?: Shade[];
  /** It is followed whenever it is a new object. Without one, the marks are. */
  sight?: Sight;
  /** It is read once. */
  extension?: Extension;
}

const marked = Decoration.mark({ class: "marked" });

export function Editor(props: Props) {
  const { name, text, problems, marks, shades, sight } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;
  /** The editor's text. Joining the lines of a large one takes time, so that is done once for each change. */
  const shown = useRef(text);

  useLayoutEffect(() => {
    const { name, text, onChange, extension = [] } = latest.current;
    editor.current = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [
        extension,
        [lintGutter(), lineNumbers(), history(), bracketMatching(), highlighting(name), wrapping, keepingCursor],
        [shading.field, marking.field],
        keymap.of([...defaultKeymap.filter((k) => k.key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        EditorState.readOnly.of(!onChange),
        EditorView.contentAttributes.of({ "aria-label": `The text of ${name}` }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          shown.current = state.doc.toString();
          if (shown.current !== latest.current.text) latest.current.onChange?.(shown.current);
        }),
      ],
    });
    return () => editor.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || shown.current === text) return;
    const changes = changesBetween(view.state.doc.toString(), view.state.toText(text).toString());
    view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !problems) return;
    const found = problems.map((p): Diagnostic => {
      const [from, to] = [offsetOf(view.state.doc, p), offsetOf(view.state.doc, { line: p.endLine, column: p.endColumn })];
      return { from, to: Math.max(from, to), message: p.message, severity: p.warning ? "warning" : "error" };
    });
    view.dispatch(setDiagnostics(view.state, found));
  }, [problems]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const ranges = (marks ?? []).map((point) => ({ ...rangeAt(view.state.doc, point, wordOf(name)), look: marked }));
    marking.draw(view, ranges);
    if (!latest.current.sight) reveal(view, ranges);
  }, [name, marks]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const ranges = (shades ?? []).map((shade) => ({
      ...rangeAt(view.state.doc, shade, wordOf(name)),
      look: Decoration.mark({ class: "shaded", attributes: { title: shade.why } }),
    }));
    shading.draw(view, ranges);
  }, [name, shades]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !sight) return;
    const ranges = sight.points.map((point) => rangeAt(view.state.doc, point, wordOf(name)));
    if (sight.enter && ranges[0]) {
      view.dispatch({ selection: { anchor: ranges[0].from } });
      view.focus();
    }
    reveal(view, ranges);
  }, [name, sight]);

  return <div class="editor" ref={parent} />;
}
