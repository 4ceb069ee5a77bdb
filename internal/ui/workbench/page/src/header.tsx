// The bar that opens and saves models.

import { useEffect, useRef } from "preact/hooks";
import type { Setting } from "./api";
import { download } from "./files";
import { Picker } from "./picker";
import { type Desk, draftNames, isEdited, type Origin, type Work } from "./work";

const blank = `P = a.b.P;
Q = a.tau.b.Q;

check "no deadlock": P |= DeadlockFree;
check "they look alike": P ~~ Q;
`;

function downloadWork({ name, text }: Work) {
  const file = name.replace(/^.*[/:]/, "");
  download(file.includes(".") ? file : `${file}.ccs`, text, "application/octet-stream");
}

export function Header({ setting, desk, work }: { setting: Setting; desk: Desk; work: Work }) {
  const save = () => (work.origin === "file" ? desk.save() : downloadWork(work));
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      save();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const option = (origin: Origin, name: string, title?: string) => (
    <option key={name} value={JSON.stringify([origin, name])} title={title}>
      {name.replace(/^example:/, "")}
    </option>
  );
  const drafts = draftNames();
  const constants = work.name === setting.served ? Object.entries(setting.constants ?? {}) : [];
  return (
    <header class="bar">
      <h1>ccscheck</h1>
      <select
        aria-label="Model"
        value={JSON.stringify([work.origin, work.name])}
        onChange={(event) => desk.open(...(JSON.parse(event.currentTarget.value) as [Origin, string]))}
      >
        {setting.served && setting.path && <optgroup label="Served file">{option("file", setting.served, setting.path)}</optgroup>}
        {drafts.length > 0 && <optgroup label="In this browser">{drafts.map((name) => option("draft", name))}</optgroup>}
        <optgroup label="Examples">{setting.examples.map(({ name, summary }) => option("example", name, summary))}</optgroup>
      </select>
      <button type="button" onClick={() => desk.add("untitled.ccs", blank)}>
        New
      </button>
      <Picker label="Open…" onPick={([file]) => file && desk.pick(file)} />
      {work.origin === "file" && (
        <button type="button" onClick={save} title="Ctrl+S">
          Save
        </button>
      )}
      <button type="button" onClick={() => downloadWork(work)}>
        Download
      </button>
      <button type="button" onClick={() => desk.format(work)}>
        Format
      </button>
      {work.origin === "draft" ? (
        <button type="button" onClick={() => confirm(`Delete ${work.name} from this browser?`) && desk.discard(work)}>
          Delete
        </button>
      ) : (
        <button type="button" disabled={!isEdited(work)} onClick={() => desk.discard(work)}>
          Revert
        </button>
      )}
      <span class="faint" role="status" id="saved">
        {isEdited(work) ? (work.origin === "file" ? "Not saved" : "Kept in this browser") : work.base?.version && "Saved"}
      </span>
      {constants.map(([name, value]) => (
        <code key={name} class="chip" title="The command line replaces this constant">
          -D {name}={value}
        </code>
      ))}
      {desk.conflict && <Conflict desk={desk} work={work} version={desk.conflict.version} />}
    </header>
  );
}

function Conflict({ desk, work, version }: { desk: Desk; work: Work; version: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} onClose={desk.dismiss} aria-labelledby="conflict">
      <h2 id="conflict">
        {work.name} has {version ? "changed on disk" : "been deleted"}
      </h2>
      <p>Nothing was saved.</p>
      <div class="bar">
        <button type="button" onClick={desk.dismiss}>
          Keep editing
        </button>
        {version && (
          <button type="button" onClick={() => desk.discard(work)}>
            Load the file
          </button>
        )}
        <button type="button" onClick={() => desk.save(version)}>
          {version ? "Overwrite it" : "Write it again"}
        </button>
      </div>
    </dialog>
  );
}
