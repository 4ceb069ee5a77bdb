// The left pane: the model, the files that it imports, and its problems.

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Model } from "./api";
import { Editor } from "./editor";
import { Failure } from "./job";
import type { Place } from "./marks";
import type { Reading } from "./reading";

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
