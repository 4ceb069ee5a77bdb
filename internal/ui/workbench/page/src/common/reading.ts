// A reading is all that a verdict depends on. Whatever the page works out is tagged with one, and is shown as current only beside it.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Work } from "../desk/work";
import { call, type Model, type Outline, type Watch } from "./api";
import { pauseFor } from "./files";
import { useJob } from "./job";
import { usePolling } from "./polling";

/** A text as the server has read it. */
export interface Reading extends Outline {
  model: Model;
  valid: boolean;
  /** The version of the served file, if that has changed under the text. */
  disk?: string;
}

const sameConstants = (a?: object, b?: object) => JSON.stringify(a) === JSON.stringify(b);

/** Whether a verdict about one reading holds of the other. */
export function same(a: Reading, b: Reading) {
  const sameText = a.model.name === b.model.name && a.model.text === b.model.text;
  return sameText && a.imported === b.imported && a.disk === b.disk && sameConstants(a.model.constants, b.model.constants);
}

/** Tells models apart, but not the texts of one. */
export const keyOf = (work?: Work) => JSON.stringify([work?.origin, work?.id, work?.name]);

function readsAlike(a?: Work, b?: Work) {
  const sameTexts = a?.text === b?.text && a?.files === b?.files;
  return keyOf(a) === keyOf(b) && sameTexts && a?.disk?.version === b?.disk?.version && sameConstants(a?.constants, b?.constants);
}

type Versions = Outline["versions"];

const changedBetween = (old: Versions, now: Versions) => Object.keys(old).filter((name) => name in now && now[name] !== old[name]);

const typingPause = 200;

/** Reads the text soon after each change, and whenever an import changes on disk. */
export function useReading(work?: Work) {
  const [last, setLast] = useState<{ work: Work; reading: Reading; versions: Versions; outdated?: boolean }>();
  const [changedImports, setChangedImports] = useState<{ key: string; names: string[]; time: Date }>();
  const { run, error, busy } = useJob();
  const key = keyOf(work);
  const own = keyOf(last?.work) === key ? last : undefined;
  const latest = useRef({ work, own });
  latest.current = { work, own };

  const reread = async (watch: Watch): Promise<Reading> => {
    if (!work) throw new Error("No model is open.");
    const model = { name: work.name, text: work.text, files: work.files, constants: work.constants };
    const outline = await call("outline", model, watch);
    const valid = outline.problems.every((p) => p.warning);
    const next = { ...outline, model: { ...model, imported: outline.imported }, valid, disk: work.disk?.version };
    if (!readsAlike(latest.current.work, work)) return next;
    const before = latest.current.own;
    const names = work.origin === "file" ? changedBetween(before?.versions ?? {}, next.versions) : [];
    if (names.length > 0) setChangedImports({ key, names, time: new Date() });
    setLast({
      work,
      reading: before?.reading.valid && valid && same(before.reading, next) ? before.reading : next,
      versions: next.versions,
    });
    return next;
  };
  const read = () =>
    run(async (watch) => {
      await reread(watch);
    });

  // biome-ignore lint/correctness/useExhaustiveDependencies: read follows what is listed
  useEffect(() => {
    if (!work) return;
    const timer = setTimeout(read, own && own.work.text !== work.text ? typingPause + pauseFor(work.text.length) : 0);
    return () => clearTimeout(timer);
  }, [key, work?.text, work?.files, JSON.stringify(work?.constants), work?.disk?.version]);

  // A reading that failed is tried again when the user comes back, perhaps from starting the server.
  useEffect(() => {
    if (error) addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  });

  const current = own !== undefined && !own.outdated && readsAlike(own.work, work);
  usePolling(async () => {
    const names = Object.keys(own?.versions ?? {});
    if (!own || !current || busy || work?.origin !== "file" || names.length === 0) return;
    const versions = await call("versions", { names }, { now: true });
    if (changedBetween(own.versions, versions).length === 0 || latest.current.own !== own || latest.current.work !== work) return;
    setLast({ ...own, outdated: true });
    read();
  });

  /** Whether what was worked out for a reading is about the text in the editor. */
  const isCurrent = (other: Reading) => current && same(other, own.reading);
  return {
    reading: own?.reading,
    current,
    isCurrent,
    reread,
    error,
    changedImports: changedImports?.key === key ? changedImports : undefined,
    forgetChangedImports: () => setChangedImports(undefined),
  };
}
