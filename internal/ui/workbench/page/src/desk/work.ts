// The model in the editor. Whatever differs from its file is kept as a draft, and whatever is replaced as a dropped text.

import { useEffect, useRef, useState } from "preact/hooks";
import { call, type Draft, type DraftContent, type DraftLabel, type Setting, type Slot, type Watch } from "../common/api";
import { useJob } from "../common/job";
import { usePolling } from "../common/polling";
import { useReading } from "../common/reading";
import { asOriginal, isEdited, type Original, originalOf, reconcile, useDisk } from "./disk";
import { Shelf } from "./shelf";

export interface Work extends Slot, DraftContent {
  /** The expressions that replace those of the model's constants. */
  constants: Record<string, string>;
  /** The served file, while it is no longer what the text was edited from. One that was deleted has no version. */
  disk?: Original;
}

export const isUnsaved = (work: Work) => isEdited(work) || work.disk !== undefined;

/** A served project is edited under another name, and is never overwritten by that text. */
export const canSave = (work: Work) => work.origin === "file" && work.name === work.id;

export const isIn = (slot: Slot, work?: Slot) => work?.origin === slot.origin && work.id === slot.id;

function remembered<Value>(key: string): Value | undefined {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
}

export function useWork(setting: Setting) {
  const [work, setWork] = useState<Work>();
  const latest = useRef(work);
  const file = useRef<Work | undefined>(undefined);
  const [, refresh] = useState({});
  const [shelf] = useState(() => new Shelf(setting, () => refresh({})));
  const [justDropped, setJustDropped] = useState<DraftLabel>();
  const job = useJob();
  const openKey = `ccscheck/1/open/${setting.path || setting.served}`;
  const constantsKey = ({ origin, id }: Slot) => `ccscheck/1/constants/${setting.serving}/${origin}/${id}`;
  const first: Slot = { origin: setting.served && setting.path ? "file" : "example", id: setting.served || "example:classic/peterson" };

  const show = (next: Work) => {
    latest.current = next;
    if (next.origin === "file") file.current = next;
    setWork(next);
    sessionStorage.setItem(openKey, JSON.stringify([next.origin, next.id]));
  };

  /** Shows some work, unless the user has turned to another model. */
  const update = (next: Work) => {
    if (next.origin === "file") file.current = next;
    if (isIn(next, latest.current)) show(next);
  };

  const change = (next: Work) => {
    shelf.put(next, !isUnsaved(next));
    update(next);
  };

  const disk = useDisk(setting, { file: () => file.current, change, update, show });

  const original = async ({ id }: Slot, watch: Watch) => originalOf(id, await call("open", { name: id }, watch), watch);

  const workOf = ({ origin, id }: Slot, { name, text, base, files }: DraftContent): Work => {
    const given = isIn(first, { origin, id }) ? setting.constants : undefined;
    const constants = remembered<Work["constants"]>(constantsKey({ origin, id })) ?? given ?? {};
    return { origin, id, name, text, base, files: origin === "file" ? undefined : (files ?? {}), constants };
  };

  /** Reads a model: its draft, or else its original. It gives no work for one that has neither. */
  const read = async (slot: Slot, watch: Watch): Promise<{ work?: Work; draft?: Draft }> => {
    const draft = await shelf.get(slot);
    const kept = draft && !draft.gone ? workOf(slot, draft) : undefined;
    if (slot.origin === "draft" || (kept && slot.origin === "example")) return { work: kept, draft };
    // The draft of a file that cannot be read still opens, and the next look at the file says what is wrong.
    const found = await original(slot, watch).catch((failure) => (kept ? undefined : Promise.reject(failure)));
    watch.signal?.throwIfAborted();
    if (!found) return { work: kept, draft };
    return { work: kept ? reconcile(kept, found) : asOriginal(workOf(slot, found), found), draft };
  };

  const enter = async (slot: Slot, watch: Watch, stillWanted = () => true): Promise<void> => {
    const { work, draft } = await read(slot, watch);
    watch.signal?.throwIfAborted();
    if (!stillWanted()) return;
    if (!work) return enter(first, watch);
    shelf.see(slot, draft?.stamp);
    if (!isUnsaved(work)) shelf.put(work, true);
    show(work);
  };

  const open = (slot: Slot) => {
    setJustDropped(undefined);
    job.run((watch) => enter(slot, watch));
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: this is for the page's start
  useEffect(() => {
    const [origin, id] = remembered<[Slot["origin"], string]>(openKey) ?? [first.origin, first.id];
    job.run(async (watch) => {
      await shelf.sync();
      await enter({ origin, id }, watch);
    });
    const warn = (event: Event) => shelf.secure() || event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);

  // A model has one draft, so each tab that shows it follows what another makes of it.
  const followDraft = async (now: Work) => {
    const fate = shelf.fate(now);
    if (fate === "lost") change(now);
    if (fate !== "changed") return;
    const replaced = shelf.replaced(now);
    await enter(now, { now: true }, () => latest.current === now);
    if (replaced) setJustDropped(replaced);
  };

  // The draft comes first, since what a change of the file means depends on it.
  usePolling(async () => {
    await shelf.sync();
    if (latest.current) await Promise.allSettled([followDraft(latest.current)]);
    if (latest.current?.origin === "file") await disk.look();
  });

  /** Changes the model on show. That ends whatever was about to replace it, such as a Revert that waits for the server. */
  const edit = (changes: Partial<DraftContent>) => {
    if (job.busy || job.error) job.cancel();
    setJustDropped(undefined);
    if (latest.current) change({ ...latest.current, ...changes });
  };

  const setConstants = (constants: Work["constants"]) => {
    if (!latest.current) return;
    sessionStorage.setItem(constantsKey(latest.current), JSON.stringify(constants));
    show({ ...latest.current, constants });
  };

  /** Starts a draft, under an id that no other has. */
  const add = (content: DraftContent) => {
    const slot: Slot = { origin: "draft", id: content.name };
    for (let n = 2; shelf.drafts().some((label) => isIn(slot, label)); n++) slot.id = `${content.name} (${n})`;
    sessionStorage.removeItem(constantsKey(slot));
    const next = workOf(slot, content);
    setJustDropped(undefined);
    show(next);
    change(next);
  };

  /** Lays the text out in the one style, unless the user has typed on meanwhile. The editor can undo that. */
  const format = ({ name, text, files }: Work) =>
    job.run(async (watch) => {
      const formatted = await call("format", { name, text, files }, watch);
      const now = latest.current;
      if (now?.name === name && now.text === text) change({ ...now, text: formatted.text });
    });

  /** Keeps a text that is about to be replaced, and tells whether to go on. */
  const drop = async (text: Slot & DraftContent, why: string, watch: Watch) => {
    const label = await shelf.drop(text, why);
    watch.signal?.throwIfAborted(); // the user may have typed on
    setJustDropped(label);
    return label !== undefined || confirm(`There is no room to keep a copy of this text of ${text.name}. Lose it for good?`);
  };

  /** Goes back to the file or the example. A model that has neither is deleted. */
  const discard = (slot: Slot, why: string) =>
    job.run(async (watch) => {
      const found = slot.origin === "draft" ? undefined : await original(slot, watch);
      const now = latest.current;
      if (!now || !isIn(slot, now) || (now.text !== found?.text && !(await drop(now, why, watch)))) return;
      if (now.origin === "file") disk.settle();
      if (found) return change(asOriginal(now, found));
      shelf.put(now, true);
      await enter(first, watch);
    });

  const overwrite = (slot: Slot, theirs: Original) =>
    job.run(async (watch) => {
      const { origin, id } = slot;
      if (!theirs.version || (await drop({ origin, id, ...theirs }, "Overwritten on disk", watch))) disk.save(theirs.version);
    });

  /** Puts a dropped text in the editor, as unsaved. It keeps its base, so that saving it cannot pass over a later change. */
  const restore = (label: DraftLabel) =>
    job.run(async (watch) => {
      const text = await shelf.get(label);
      if (!text) throw new Error("That text is no longer kept.");
      setJustDropped(undefined);
      if (label.origin === "draft") return add(text);
      const slot = { origin: label.origin, id: label.id };
      await enter(slot, watch);
      const now = latest.current;
      if (!now || (isEdited(now) && now.text !== text.text && !(await drop(now, "Replaced by a dropped text", watch)))) return;
      const current = now.disk ?? (now.base && { ...now.base, name: now.name });
      const next = { ...now, name: text.name, text: text.text, base: text.base ?? now.base };
      change({ ...next, disk: current?.version === next.base?.version ? undefined : current });
    });

  const drops = { justDropped, forgetDropped: () => setJustDropped(undefined), discard, overwrite, restore };
  return { work, read: useReading(work), job, shelf, disk, open, edit, setConstants, add, format, ...drops };
}

export type Desk = ReturnType<typeof useWork>;
