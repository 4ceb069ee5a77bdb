// The left pane: the model, the files that it imports, and its problems.

import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Model, Problem } from "../common/api";
import { count } from "../common/job";
import { fileLabel, type Place, placeLabel, type Shade } from "../common/marks";
import type { Reading } from "../common/reading";
import { type Assistant, notes } from "./assist";
import { completion } from "./completion";
import { Editor, type Sight } from "./editor";
import { wordOf } from "./language";
import { names } from "./names";
import { type Unpacked, unpack } from "./project";
import { linesOf, rangeAt } from "./ranges";

interface Props {
  model: Model;
  reading?: Reading;
  marks: Place[];
  shades: Shade[];
  onChange: (text: string) => void;
  onFormat: () => void;
}

const nowhere: Sight = { points: [] };

function within<Item extends Place>(file: string, items: Item[] = []) {
  return items.filter((item) => item.file === file);
}

export function Source(props: Props) {
  const { model, reading, marks } = props;
  const latest = useRef(props);
  latest.current = props;
  const [chosen, choose] = useState<Sight & { file: string }>({ file: model.name, points: [] });
  const texts = new Map([[model.name, model.text], ...Object.entries(reading?.imports ?? {})]);
  const shown = texts.has(chosen.file) ? chosen.file : model.name;
  const open = (file: string) => choose({ file, points: within(file, marks) });
  const enter = (place: Place) => choose({ file: place.file, points: [place], enter: true });

  // An import that goes does not take the user away from the model when it comes back.
  useLayoutEffect(() => {
    if (shown !== chosen.file) choose({ file: shown, points: [] });
  });

  // Marks that come back, as they do when an edit is undone, do not take the user away from the edit.
  const followed = useRef(marks);
  useLayoutEffect(() => {
    const [first] = marks;
    if (!first || marks === followed.current) return;
    followed.current = marks;
    open(marks.some((place) => place.file === shown) ? shown : first.file);
  });

  const format = () => {
    latest.current.onFormat();
    return true;
  };
  const aids = (file: string) => {
    const assistant: Assistant = { file, model: () => latest.current.reading?.model, goTo: enter };
    const forWriting = file === model.name ? [completion(assistant), keymap.of([{ key: "Shift-Alt-f", run: format }])] : [];
    return [notes, names(assistant), forWriting];
  };

  return (
    <section class="source" aria-label="Source">
      {texts.size > 1 && (
        <nav class="files" aria-label="Files">
          {[...texts.keys()].map((file) => (
            <FileTab key={file} file={file} shown={file === shown} onOpen={open} {...props} />
          ))}
        </nav>
      )}
      {[...texts].map(([file, text]) => (
        <div key={file} class="fill" hidden={file !== shown}>
          <FileEditor file={file} text={text} extension={aids(file)} sight={file === chosen.file ? chosen : nowhere} {...props} />
        </div>
      ))}
      {marks.length > 0 && (
        <nav class="places" aria-label="Marked places">
          {marks.map((place) => (
            <MarkButton
              key={placeLabel(place, "")}
              place={place}
              label={placeLabel(place, model.name)}
              text={texts.get(place.file) ?? ""}
              onClick={() => choose({ file: place.file, points: [place] })}
            />
          ))}
        </nav>
      )}
      <ul class="problems" aria-label="Problems" aria-live="polite">
        {reading?.problems.map((p) => (
          <li key={`${p.file}:${p.line}:${p.column}:${p.message}`} class={p.warning ? "warning" : "bad"}>
            <button type="button" onClick={() => (texts.has(p.file) && p.line > 0 ? enter(p) : open(p.file))}>
              <b>{placeLabel(p, model.name)}</b> {p.message}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

interface FileProps extends Props {
  file: string;
}

function FileTab({ file, shown, onOpen, model, reading, marks, shades }: FileProps & { shown: boolean; onOpen: (file: string) => void }) {
  const errors = within(file, reading?.problems).filter((p) => !p.warning).length;
  const shaded = within(file, shades).length;
  return (
    <button type="button" aria-pressed={shown} onClick={() => onOpen(file)}>
      {fileLabel(file)}
      {file !== model.name && <span class="faint"> read-only</span>}
      {within(file, marks).length > 0 && " ●"}
      {errors > 0 && <span class="bad"> · {count(errors, "error")}</span>}
      {shaded > 0 && <span class="faint"> · {count(shaded, "shaded", "shaded")}</span>}
    </button>
  );
}

function FileEditor({ file, text, extension, sight, ...all }: FileProps & { text: string; extension: Extension; sight: Sight }) {
  const isOwn = file === all.model.name;
  // Until an edit has been read, the underlines move with the text.
  const read = !isOwn || all.reading?.model.text === text ? all.reading : undefined;
  const project = useMemo(() => (isOwn ? undefined : unpack(text)), [isOwn, text]);
  const move = project?.move ?? stay;
  const problems = useMemo(
    () => read && within(file, read.problems).flatMap((p) => (p.line > 0 ? moveBothEnds(p, move) : [])),
    [file, read, move],
  );
  const marks = useMemo(() => within(file, all.marks).map(move), [file, all.marks, move]);
  const shades = useMemo(() => within(file, all.shades).map(move), [file, all.shades, move]);
  const moved = useMemo(() => ({ ...sight, points: sight.points.map(move) }), [sight, move]);
  const onChange = isOwn ? all.onChange : undefined;
  return <Editor name={file} text={project?.text ?? text} sight={moved} {...{ onChange, problems, marks, shades, extension }} />;
}

const stay: Unpacked["move"] = (point) => point;

function moveBothEnds(problem: Problem, move: Unpacked["move"]): Problem {
  const end = move({ line: problem.endLine, column: problem.endColumn });
  return { ...move(problem), endLine: end.line, endColumn: end.column };
}

/** Names a mark by its place, and by what it covers of its file's text. */
function MarkButton({ place, label, text, onClick }: { place: Place; label: string; text: string; onClick: () => void }) {
  const doc = useMemo(() => linesOf(text), [text]);
  const { from, to } = rangeAt(doc, place, wordOf(place.file));
  const covered = doc.sliceString(from, to);
  return (
    <button type="button" title={`Scroll to ${covered} at ${label}`} onClick={onClick}>
      <span class="faint">{label}</span> <code>{covered}</code>
    </button>
  );
}
