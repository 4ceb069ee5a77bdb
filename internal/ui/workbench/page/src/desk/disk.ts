// The served file: following it when it changes, and saving it.

import { useRef, useState } from "preact/hooks";
import { call, type Revision, type Setting, silence, type Watch } from "../common/api";
import type { Work } from "./work";

/** A file as it is edited. The name and the text of a CAAL project are those of its CCS and its claims. */
export interface Original extends Revision {
  name: string;
}

export async function originalOf(name: string, { text, version }: Revision, watch?: Watch): Promise<Original> {
  const editable = version ? await call("editable", { name, text }, watch) : { name, text };
  return { name: editable.name, text: editable.text, version };
}

export const isEdited = (work: Work) => work.text !== work.base?.text;

export const asOriginal = (work: Work, { name, text, version }: Original): Work => ({
  ...work,
  name,
  text,
  base: { text, version },
  disk: undefined,
});

/** Gives what becomes of some work, now that its file is as given. Only a text without edits follows its file, and not into deletion. */
export function reconcile(work: Work, file: Original): Work {
  if (file.version === work.base?.version) return { ...work, disk: undefined };
  return file.version && (!isEdited(work) || work.text === file.text) ? asOriginal(work, file) : { ...work, disk: file };
}

interface Access {
  /** Gives the work on the served file, also after the user has turned to another model. */
  file: () => Work | undefined;
  change: (work: Work) => void;
  /** Is like `change`, but leaves the draft as it is. */
  update: (work: Work) => void;
  show: (work: Work) => void;
}

export function useDisk(setting: Setting, { file, change, update, show }: Access) {
  const [inConflict, setInConflict] = useState(false);
  const [unsaved, setUnsaved] = useState<string>();
  const [unreadable, setUnreadable] = useState<string>();
  /** The text that the file had before it last changed under the editor. */
  const [followed, setFollowed] = useState<{ old: string; new: string; time: Date }>();

  // The file is read and written in turn. A save is never cancelled, since the page must learn which version it made.
  const turn = useRef(Promise.resolve());

  const compare = async () => {
    const known = (file()?.disk ?? file()?.base)?.version;
    const found = await call("open", { name: setting.served, known }, { now: true });
    setUnreadable(undefined);
    if (found.version === known) return;
    const original = await originalOf(setting.served, found, { now: true });
    const now = file();
    if (!now) return;
    const next = reconcile(now, original);
    if (next.text !== now.text) setFollowed({ old: now.text, new: next.text, time: new Date() });
    if (!next.disk) setInConflict(false);
    if (!next.disk && !isEdited(next)) setUnsaved(undefined);
    // Writing the same draft again could replace what another tab has just typed.
    if (isEdited(now) && next.disk) update(next);
    else change(next);
  };
  const look = () => {
    turn.current = turn.current.then(compare).catch(({ message }: Error) => setUnreadable(message === silence ? "" : message));
    return turn.current;
  };

  /** Writes the file, if it has not changed since it was read, or else has the version to overwrite. */
  const save = (overwritten?: string) => {
    const write = async () => {
      const edited = file();
      if (!edited) return;
      const version = overwritten ?? (edited.disk?.version === "" ? "" : (edited.base?.version ?? ""));
      const { conflict, ...onDisk } = await call("save", { text: edited.text, version }, { now: true });
      const now = file() ?? edited; // the user may have typed on
      const next = conflict ? reconcile(now, { ...onDisk, name: now.name }) : { ...now, base: onDisk, disk: undefined };
      setUnsaved(undefined);
      setUnreadable(undefined);
      setFollowed(next.text === now.text ? undefined : { old: now.text, new: next.text, time: new Date() });
      setInConflict(next.disk !== undefined);
      change(next);
      if (next.disk) show(next);
    };
    turn.current = turn.current.then(write).catch((failure: Error) => {
      setInConflict(false);
      setUnsaved(
        `${setting.served} was not saved. ${failure.message === silence ? "The server did not answer." : sentence(failure.message)}`,
      );
    });
  };

  const settle = () => {
    setInConflict(false);
    setUnsaved(undefined);
    setFollowed(undefined);
  };

  const forgetUnsaved = () => setUnsaved(undefined);
  return {
    look,
    save,
    unsaved,
    forgetUnsaved,
    unreadable,
    followed,
    forgetFollowed: () => setFollowed(undefined),
    inConflict,
    setInConflict,
    settle,
  };
}

/** The server's errors are clauses. One that starts with a file's name keeps its case. */
export function sentence(clause: string) {
  return clause
    .trim()
    .replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/[^.?]$/, "$&.");
}
