// The model in the editor. Whatever differs from its file is kept in the browser as a draft.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";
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
  const latest = useRef(work);
  const [conflict, setConflict] = useState<Revision>();
  const [unkept, setUnkept] = useState(false);
  const [unsaved, setUnsaved] = useState<string>();
  const job = useJob();
  const { run } = job;
  const openKey = `ccscheck/1/open/${setting.path || setting.served}`;
  const keyOf = useCallback((origin: Origin, name: string) => `${draftKey}${origin}/${origin === "file" ? setting.path : name}`, [setting]);
  const kept = useCallback(
    (origin: Origin, name: string): Work | null => JSON.parse(localStorage.getItem(keyOf(origin, name)) ?? "null"),
    [keyOf],
  );

  const show = useCallback(
    (next: Work) => {
      latest.current = next;
      setWork(next);
      sessionStorage.setItem(openKey, JSON.stringify([next.origin, next.name]));
    },
    [openKey],
  );

  const keep = useCallback(
    (next: Work) => {
      try {
        if (isEdited(next)) localStorage.setItem(keyOf(next.origin, next.name), JSON.stringify(next));
        else localStorage.removeItem(keyOf(next.origin, next.name));
        setUnkept(false);
      } catch {
        setUnkept(true);
      }
    },
    [keyOf],
  );

  const change = useCallback(
    (next: Work) => {
      keep(next);
      show(next);
    },
    [keep, show],
  );

  const open = useCallback(
    (origin: Origin, name: string) =>
      run(async (watch) => {
        if (origin === "draft") return change(kept(origin, name) ?? { origin, name, text: "" });
        const base = kept(origin, name) ? undefined : await call("open", { name }, watch);
        show(kept(origin, name) ?? { origin, name, text: base?.text ?? "", base });
      }),
    [run, kept, change, show],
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

  // A model has one draft, so each tab that shows it follows what another makes of it.
  useEffect(() => {
    const follow = ({ key, newValue }: StorageEvent) => {
      const now = latest.current;
      if (!now || key !== keyOf(now.origin, now.name)) return;
      if (newValue === null && now.origin === "draft") openFirst();
      else open(now.origin, now.name);
    };
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [keyOf, open, openFirst]);

  // The served file is read and written in turn. A save is never cancelled, since the page must learn which version it made.
  const turn = useRef(Promise.resolve());

  // A text without edits follows its file. If that is deleted, the text stays, as one that is not saved.
  const isFile = work?.origin === "file";
  useEffect(() => {
    if (!isFile) return;
    const compare = async () => {
      const base = await call("open", { name: setting.served }, { now: true });
      const now = latest.current;
      if (now?.origin !== "file" || now.base?.version === base.version) return;
      if (now.text === base.text || !isEdited(now)) change({ ...now, text: base.version ? base.text : now.text, base });
    };
    const look = () => {
      turn.current = turn.current.then(compare).catch(() => {}); // a save says what is wrong
    };
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, [isFile, setting, change]);

  /** Starts a draft, under a name that no other has. */
  const add = (wanted: string, text: string) => {
    const taken = [...draftNames(), setting.served];
    let name = wanted;
    for (let n = 2; taken.includes(name); n++) name = wanted.replace(/(\.[^.]*)?$/, `-${n}$1`);
    change({ origin: "draft", name, text });
  };

  const pick = (file: File) =>
    run(async (watch) => add(file.name, (await call("open", { content: (await encode([file]))[file.name] ?? "" }, watch)).text));

  /** Lays the text out in the one style, unless the user has typed on meanwhile. The editor can undo that. */
  const format = ({ name, text }: Work) =>
    run(async (watch) => {
      const formatted = await call("format", { name, text }, watch);
      const now = latest.current;
      if (now?.name === name && now.text === text) change({ ...now, text: formatted.text });
    });

  /** Writes the served file, if it has not changed since it was read, or else has the version to overwrite. */
  const save = (overwritten?: string) => {
    // The user may type on meanwhile, or turn to another model.
    const file = () => (latest.current?.origin === "file" ? latest.current : kept("file", setting.served));
    const write = async () => {
      const edited = file();
      if (!edited) return;
      const { conflict, ...onDisk } = await call(
        "save",
        { text: edited.text, version: overwritten ?? edited.base?.version ?? "" },
        { now: true },
      );
      const now = file() ?? edited;
      setUnsaved(undefined);
      setConflict(conflict ? onDisk : undefined);
      if (conflict) show(now);
      else if (now === latest.current) change({ ...now, base: onDisk });
      else keep({ ...now, base: onDisk });
    };
    turn.current = turn.current.then(write).catch((failure: Error) => {
      setConflict(undefined);
      setUnsaved(`${setting.served} was not saved. ${failure.message}`);
    });
  };

  /** Goes back to the file or the example. The editor can undo that. A draft is deleted. */
  const discard = (edited: Work) => {
    setConflict(undefined);
    setUnsaved(undefined);
    if (edited.origin === "draft") {
      localStorage.removeItem(keyOf(edited.origin, edited.name));
      return openFirst();
    }
    run(async (watch) => {
      const base = await call("open", { name: edited.name }, { ...watch, now: true });
      change({ ...edited, text: base.text, base });
    });
  };

  const error =
    job.error ?? unsaved ?? (unkept ? "The browser has no room to keep this text over a reload. Save or download it." : undefined);
  return { work, error, conflict, dismiss: () => setConflict(undefined), change, open, add, pick, format, save, discard };
}

export type Desk = ReturnType<typeof useWork>;
