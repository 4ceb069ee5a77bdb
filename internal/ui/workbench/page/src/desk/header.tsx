// The bar that opens and saves models.

import { useEffect, useState } from "preact/hooks";
import type { Origin, Setting } from "../common/api";
import { downloadText } from "../common/files";
import { fileLabel } from "../common/marks";
import { Conflict } from "./conflict";
import { Constants } from "./constants";
import { Action } from "./dialog";
import { Dropped } from "./dropped";
import { Notices } from "./notices";
import { AddImports, Open } from "./opening";
import { canSave, type Desk, isIn, isUnsaved, type Work } from "./work";

const blank = `P = a.b.P;
Q = a.tau.b.Q;

check "no deadlock": P |= DeadlockFree;
check "they look alike": P ~~ Q;
`;

interface Props {
  setting: Setting;
  desk: Desk;
  work: Work;
}

export function Header({ setting, desk, work }: Props) {
  const [dialog, setDialog] = useState<"constants" | "dropped">();
  const close = () => setDialog(undefined);
  const save = () => (canSave(work) ? desk.disk.save() : downloadText(work));
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      save();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const dropped = desk.shelf.dropped().length;
  return (
    <>
      <header class="bar">
        <h1>ccscheck</h1>
        <Models setting={setting} desk={desk} work={work} />
        <Action label="New" onClick={() => desk.add({ name: "untitled.ccs", text: blank })} />
        <Open desk={desk} />
        {work.origin === "draft" && <AddImports desk={desk} work={work} />}
        {canSave(work) && (
          <button type="button" onClick={save} title="Ctrl+S">
            Save
          </button>
        )}
        <Action label="Download" onClick={() => downloadText(work)} />
        <button type="button" onClick={() => desk.format(work)} title="Shift+Alt+F">
          Format
        </button>
        {work.origin === "draft" ? (
          <Action label="Delete" onClick={() => desk.discard(work, "Deleted")} />
        ) : (
          <button type="button" disabled={!isUnsaved(work)} onClick={() => desk.discard(work, "Reverted")}>
            Revert
          </button>
        )}
        {dropped > 0 && <Action label={`Dropped (${dropped})…`} onClick={() => setDialog("dropped")} />}
        <Action label="Constants…" onClick={() => setDialog("constants")} />
        {Object.entries(work.constants).map(([name, value]) => (
          <code key={name} class="chip" title={`${name} is set to ${value}, whatever the text says`}>
            -D {name}={value}
          </code>
        ))}
        <span class="faint" role="status" id="saved" title={desk.shelf.keeping(work).failure}>
          {status(desk, work)}
        </span>
      </header>
      <Notices desk={desk} work={work} />
      {desk.disk.inConflict && work.disk && <Conflict desk={desk} work={work} theirs={work.disk} />}
      {dialog === "constants" && <Constants desk={desk} work={work} onClose={close} />}
      {dialog === "dropped" && <Dropped desk={desk} work={work} onClose={close} />}
    </>
  );
}

function status({ shelf, disk }: Desk, work: Work) {
  const { kept, failure } = shelf.keeping(work);
  if (isUnsaved(work)) {
    if (!kept && failure) return canSave(work) ? "Not saved, and not kept" : "Not kept";
    if (canSave(work)) return failure ? "Not saved, and kept in this browser only" : "Not saved";
    return !kept ? "Keeping…" : failure ? "Kept in this browser only" : "Kept as a draft";
  }
  if (!work.base?.version || disk.unreadable !== undefined) return "";
  if (!canSave(work)) return "A project, shown as text";
  return disk.followed ? "Read from disk" : "Saved";
}

function Models({ setting, desk, work }: Props) {
  const drafts = desk.shelf.drafts();
  const option = (origin: Origin, id: string, title?: string) => (
    <option key={id} value={JSON.stringify([origin, id])} title={title}>
      {fileLabel(id)}
      {origin !== "draft" && drafts.some((label) => isIn({ origin, id }, label)) && " (edited)"}
    </option>
  );
  const choose = (value: string) => {
    const [origin, id]: [Origin, string] = JSON.parse(value);
    desk.open({ origin, id });
  };
  const own = drafts.flatMap(({ origin, id }) => (origin === "draft" ? id : [])).sort();
  return (
    <select
      aria-label="Model"
      title={work.origin === "file" ? setting.path : work.id}
      value={JSON.stringify([work.origin, work.id])}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {setting.served && setting.path && <optgroup label="Served file">{option("file", setting.served, setting.path)}</optgroup>}
      {own.length > 0 && <optgroup label="Drafts">{own.map((id) => option("draft", id))}</optgroup>}
      <optgroup label="Examples">{setting.examples.map(({ name, summary }) => option("example", name, summary))}</optgroup>
    </select>
  );
}
