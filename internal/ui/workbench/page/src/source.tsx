// The left pane: the model, the files that it imports, and its problems.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { call, type Model, type Outline, type Watch } from "./api";
import { Editor, type Place } from "./editor";
import { Failure, useJob } from "./job";

/** A text as the server has read it. */
export interface Reading extends Outline {
  model: Model;
  valid: boolean;
}

/** Whether a verdict about one reading holds of the other. */
export function same(a: Reading, b: Reading) {
  return a.model.name === b.model.name && a.model.text === b.model.text && a.imported === b.imported;
}

const typingPause = 200;

/** Reads the text soon after each change, and when the window gets the focus back, since an import may have changed. */
export function useReading({ name, text }: Model) {
  const [reading, setReading] = useState<Reading>();
  const { run, error } = useJob();
  const isNew = reading?.model.name !== name;
  const latest = useRef(text);
  latest.current = text;
  const reread = async (watch: Watch): Promise<Reading> => {
    const outline = await call("outline", { name, text }, watch);
    const next = { ...outline, model: { name, text, imported: outline.imported }, valid: outline.problems.every((p) => p.warning) };
    if (latest.current === text) setReading((last) => (last?.valid && next.valid && same(last, next) ? last : next));
    return next;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: isNew only shortens the wait, and reread follows the text
  useEffect(() => {
    const read = () =>
      run(async (watch) => {
        await reread(watch);
      });
    const timer = setTimeout(read, isNew ? 0 : typingPause);
    addEventListener("focus", read);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", read);
    };
  }, [name, text, run]);
  return { reading: isNew ? undefined : reading, reread, error };
}

interface Props {
  model: Model;
  reading?: Reading;
  marks: Place[];
  onChange: (text: string) => void;
  error?: string;
}

export function Source({ model, reading, marks, onChange, error }: Props) {
  const [chosen, choose] = useState(model.name);
  const [cursor, setCursor] = useState<Place>();
  const imports = reading?.imports ?? {};
  const shown = Object.hasOwn(imports, chosen) ? chosen : model.name;
  useEffect(() => choose((file) => (marks.some((place) => place.file === file) ? file : (marks[0]?.file ?? file))), [marks]);
  const shownMarks = useMemo(() => marks.filter((place) => place.file === shown), [marks, shown]);
  const own = useMemo(() => reading?.problems.filter((p) => p.file === model.name && p.line > 0), [reading, model.name]);
  return (
    <section class="source" aria-label="Source">
      {Object.keys(imports).length > 0 && (
        <nav class="files" aria-label="Files">
          {[model.name, ...Object.keys(imports)].map((file) => (
            <button key={file} type="button" aria-pressed={file === shown} onClick={() => choose(file)}>
              {file.replace(/^example:/, "")}
              {file !== model.name && <span class="faint"> read-only</span>}
              {marks.some((place) => place.file === file) && " ●"}
            </button>
          ))}
        </nav>
      )}
      <div class="fill" hidden={shown !== model.name}>
        <Editor {...model} onChange={onChange} problems={own} marks={shown === model.name ? shownMarks : undefined} cursor={cursor} />
      </div>
      {shown !== model.name && <Editor key={shown} name={shown} text={imports[shown] ?? ""} marks={shownMarks} />}
      <Failure text={error} />
      <ul class="problems" aria-label="Problems" aria-live="polite">
        {reading?.problems.map((p) => (
          <li key={`${p.file}:${p.line}:${p.column}:${p.message}`} class={p.warning ? "warning" : "bad"}>
            <button
              type="button"
              onClick={() => {
                choose(model.name);
                if (p.file === model.name) setCursor({ ...p });
              }}
            >
              <b>{[p.file !== model.name && p.file, p.line, p.column].filter(Boolean).join(":")}</b> {p.message}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
