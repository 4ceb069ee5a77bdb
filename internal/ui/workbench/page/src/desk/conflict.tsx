// The choice between unsaved text and a file that has changed under it.

import { downloadText } from "../common/files";
import { Action, Dialog } from "./dialog";
import { Difference } from "./difference";
import type { Original } from "./disk";
import { canSave, type Desk, type Work } from "./work";

export function Conflict({ desk, work, theirs }: { desk: Desk; work: Work; theirs: Original }) {
  const close = () => desk.disk.setInConflict(false);
  const exists = theirs.version !== "";
  return (
    <Dialog title={`${work.id} has ${exists ? "changed on disk" : "been deleted"}`} wide={exists} onClose={close}>
      <p>Your text is not saved. {exists && "Whichever text you replace is kept under Dropped."}</p>
      {exists && <Difference from={{ name: "Only on disk", text: theirs.text }} to={{ name: "Only in the editor", text: work.text }} />}
      <div class="bar">
        <Action label="Keep editing" onClick={close} />
        {exists && <Action label="Load the file" onClick={() => desk.discard(work, "Replaced by the file")} />}
        {canSave(work) ? (
          <Action label={exists ? "Overwrite it" : "Write it again"} onClick={() => desk.overwrite(work, theirs)} />
        ) : (
          <Action label="Download your text" onClick={() => downloadText(work)} />
        )}
      </div>
    </Dialog>
  );
}
