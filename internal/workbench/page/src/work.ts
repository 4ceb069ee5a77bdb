// The model in the editor. Whatever differs from its file is kept in the browser as a draft.

import { useCallback, useEffect, useState } from "preact/hooks";
import { call, type Model, type Revision, type Setting } from "./api";
import { encode } from "./files";
import { useJob } from "./job";

/** Where a model is from: the served file, the built-in examples, or nowhere but this browser. */
export type Origin = "file" | "example" | "draft";

export interface Work extends Model {
  origin: Origin;
  /** What the text was edited from. A draft has none. */
  base?: Revision;
}

const draftKey = "ccscheck/1/draft/";

export const isEdited = (work: Work) => work.text !== work.base?.text;

export function draftNames() {
  const prefix = `${draftKey}draft/`;
  return Object.keys(localStorage)
    .flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
    .sort();
}

export function useWork(setting: Setting) {
  const [work, setWork] = useState<Work>();
  const [conflict, setConflict] = useState<Revision>();
  const [unkept, setUnkept] = useState(false);
  const job = useJob();
  const { run } = job;
  const openKey = `ccscheck/1/open/${setting.path || setting.served}`;
  const keyOf = useCallback((origin: Origin, name: string) => `${draftKey}${origin}/${origin === "file" ? setting.path : name}`, [setting]);

  const change = useCallback(
    (next: Work) => {
      setWork(next);
      try {
        if (isEdited(next)) localStorage.setItem(keyOf(next.origin, next.name), JSON.stringify(next));
        else localStorage.removeItem(keyOf(next.origin, next.name));
        sessionStorage.setItem(openKey, JSON.stringify([next.origin, next.name]));
        setUnkept(false);
      } catch {
        setUnkept(true);
      }
    },
    [keyOf, openKey],
  );

  const open = useCallback(
    (origin: Origin, name: string) =>
      run(async (watch) => {
        const draft: Work | null = JSON.parse(localStorage.getItem(keyOf(origin, name)) ?? "null");
        const base = draft || origin === "draft" ? undefined : await call("open", { name }, watch);
        change(draft ?? { origin, name, text: base?.text ?? "", base });
      }),
    [run, keyOf, change],
  );

  const openFirst = useCallback(
    () => open(setting.served && setting.path ? "file" : "example", setting.served || "example:classic/peterson"),
    [open, setting],
  );

  useEffect(() => {
    const last: [Origin, string] | null = JSON.parse(sessionStorage.getItem(openKey) ?? "null");
    if (last) open(...last);
    else openFirst();
  }, [open, openFirst, openKey]);

  /** Starts a draft, under a name that no other has. */
  const add = (wanted: string, text: string) => {
    const taken = [...draftNames(), setting.served];
    let name = wanted;
    for (let n = 2; taken.includes(name); n++) name = wanted.replace(/(\.[^.]*)?$/, `-${n}$1`);
    change({ origin: "draft", name, text });
  };

  const pick = (file: File) =>
    run(async (watch) => add(file.name, (await call("open", { content: (await encode([file]))[file.name] ?? "" }, watch)).text));

  /** Writes the served file, if it still has the given version. */
  const save = (edited: Work, version: string) =>
    run(async (watch) => {
      const { conflict, ...onDisk } = await call("save", { text: edited.text, version }, watch);
      setConflict(conflict ? onDisk : undefined);
      if (!conflict) setSaved(onDisk);
    });

  // The user may have typed on while the file was written.
  const [saved, setSaved] = useState<Revision>();
  useEffect(() => {
    if (saved && work?.origin === "file") change({ ...work, base: saved });
    setSaved(undefined);
  }, [saved, work, change]);

  /** Goes back to the file or the example. The editor can undo that. A draft is deleted. */
  const discard = (edited: Work) => {
    setConflict(undefined);
    if (edited.origin === "draft") {
      localStorage.removeItem(keyOf(edited.origin, edited.name));
      return openFirst();
    }
    run(async (watch) => {
      const base = await call("open", { name: edited.name }, watch);
      change({ ...edited, text: base.text, base });
    });
  };

  const error = job.error ?? (unkept ? "The browser has no room to keep this text over a reload. Save or download it." : undefined);
  return { work, error, conflict, dismiss: () => setConflict(undefined), change, open, add, pick, save, discard };
}

export type Desk = ReturnType<typeof useWork>;
