// What the user must know about the model's files. Each has a line of its own, so that none hides another.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fileLabel } from "../common/marks";
import { keyOf } from "../common/reading";
import { Action, Dialog } from "./dialog";
import { Difference } from "./difference";
import { sentence } from "./disk";
import { whenOf } from "./dropped";
import { AddImports } from "./opening";
import { type Desk, isUnsaved, type Work } from "./work";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const list = new Intl.ListFormat("en");

function Notice({ text, news, children }: { text: string; news?: boolean; children?: ComponentChildren }) {
  return (
    <div class={news ? "notice bar news" : "notice bar"} role={news ? "status" : "alert"}>
      <span>{text}</span>
      {children}
    </div>
  );
}

function Refusal({ text, onDismiss }: { text?: string; onDismiss?: () => void }) {
  return text ? (
    <div class="failure bar" role="alert">
      {text.includes("\n") ? <pre>{text}</pre> : <span>{text}</span>}
      {onDismiss && <Action label="Dismiss" onClick={onDismiss} />}
    </div>
  ) : null;
}

export function Notices({ desk, work }: { desk: Desk; work: Work }) {
  const { disk, justDropped } = desk;
  const { reading, changedImports, forgetChangedImports } = desk.read;
  const { kept, failure } = desk.shelf.keeping(work);
  const missing = work.origin === "draft" ? (reading?.missing ?? []) : [];
  return (
    <>
      <Refusal text={disk.unsaved} onDismiss={disk.forgetUnsaved} />
      {isUnsaved(work) && !kept && failure && (
        <Refusal text={`This text is not kept, and a reload would lose it. ${sentence(failure)} Save or download it.`} />
      )}
      <Refusal text={desk.job.error} onDismiss={desk.job.cancel} />
      {work.origin === "file" && <FileNotices desk={desk} work={work} />}
      <OldDraft key={keyOf(work)} desk={desk} work={work} />
      {changedImports && (
        <Notice
          text={`${list.format(changedImports.names)} changed on disk at ${clock.format(changedImports.time)}. The model was read again.`}
        >
          <Action label="Dismiss" onClick={forgetChangedImports} />
        </Notice>
      )}
      {missing.length > 0 && (
        <Notice text={`${work.name} imports ${missing.length > 1 ? "files that were" : "a file that was"} not opened with it.`}>
          {missing.map((path) => (
            <AddImports key={path} desk={desk} work={work} wanted={path} />
          ))}
        </Notice>
      )}
      {justDropped && (
        <Notice news text={`The text that ${fileLabel(justDropped.id)} had before is kept under Dropped.`}>
          <Action label="Bring it back" onClick={() => desk.restore(justDropped)} />
          <Action label="Dismiss" onClick={desk.forgetDropped} />
        </Notice>
      )}
    </>
  );
}

const hour = 3_600_000;

/** A user who comes back to a file or an example may have forgotten that its text was edited. */
function OldDraft({ desk, work }: { desk: Desk; work: Work }) {
  const [dismissed, setDismissed] = useState(false);
  const time = desk.shelf.draftOf(work)?.stamp.time;
  if (dismissed || work.origin === "draft" || work.disk || !isUnsaved(work) || !time || time > performance.timeOrigin - hour) return null;
  const text = `The editor has unsaved text of ${fileLabel(work.id)} from ${whenOf(time) || "an earlier visit"}. Verdicts are about that text.`;
  return (
    <Notice news text={text}>
      <Action label="Dismiss" onClick={() => setDismissed(true)} />
    </Notice>
  );
}

function FileNotices({ desk: { disk }, work }: { desk: Desk; work: Work }) {
  const [comparing, setComparing] = useState(false);
  const { followed, unreadable } = disk;
  if (unreadable) return <Notice text={`${work.id} cannot be read, so this text may be out of date. ${sentence(unreadable)}`} />;
  if (work.disk?.version === "") return <Notice text={`${work.id} has been deleted on disk. Its text is kept here as a draft.`} />;
  if (work.disk) {
    return (
      <Notice text={`${work.id} has changed on disk. The editor has unsaved text from before that, so no verdict here is about the file.`}>
        <Action label="Compare and choose…" onClick={() => disk.setInConflict(true)} />
      </Notice>
    );
  }
  if (!followed) return null;
  return (
    <Notice text={`${work.id} changed on disk at ${clock.format(followed.time)}, and was read again.`}>
      <Action label="Show the change…" onClick={() => setComparing(true)} />
      <Action label="Dismiss" onClick={disk.forgetFollowed} />
      {comparing && (
        <Dialog title={`The change to ${work.id}`} wide onClose={() => setComparing(false)}>
          <Difference from={{ name: "Before", text: followed.old }} to={{ name: "After", text: followed.new }} />
          <div class="bar">
            <Action label="Close" onClick={() => setComparing(false)} />
          </div>
        </Dialog>
      )}
    </Notice>
  );
}
