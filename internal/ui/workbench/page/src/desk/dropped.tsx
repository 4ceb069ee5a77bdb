// The texts that were reverted, replaced, overwritten or deleted.

import { useEffect, useState } from "preact/hooks";
import type { Draft, DraftLabel } from "../common/api";
import { downloadText } from "../common/files";
import { Failure, useJob } from "../common/job";
import { fileLabel } from "../common/marks";
import { Action, Dialog } from "./dialog";
import { Difference } from "./difference";
import { sameStamp } from "./outbox";
import { type Desk, isIn, type Work } from "./work";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** Gives the time of a stamp, or "" for a draft of the first release, which has none. */
export const whenOf = (time: number) => (time > 1 ? when.format(time) : "");

export function Dropped({ desk, work, onClose }: { desk: Desk; work: Work; onClose: () => void }) {
  const labels = desk.shelf.dropped();
  const [chosen, choose] = useState<DraftLabel | undefined>(labels.find((label) => isIn(label, work)) ?? labels[0]);
  const [found, setFound] = useState<Draft>();
  const { run, error } = useJob();
  useEffect(
    () =>
      run(async ({ signal }) => {
        const text = chosen && (await desk.shelf.get(chosen));
        signal?.throwIfAborted();
        if (!text) throw new Error("That text is no longer kept.");
        setFound(text);
      }),
    [chosen, run, desk.shelf],
  );
  const text = sameStamp(found?.stamp, chosen?.stamp) ? found : undefined;
  const restore = (label: DraftLabel) => {
    desk.restore(label);
    onClose();
  };
  return (
    <Dialog title="Dropped texts" wide onClose={onClose}>
      <div class="options scroll">
        {labels.map((label) => (
          <button
            key={JSON.stringify(label)}
            type="button"
            aria-pressed={sameStamp(label.stamp, chosen?.stamp)}
            onClick={() => choose(label)}
          >
            <b>{fileLabel(label.id)}</b> {label.dropped}
            <span class="faint">{whenOf(label.stamp.time)}</span>
          </button>
        ))}
      </div>
      <Failure text={error} />
      {text &&
        (isIn(text, work) ? (
          <Difference from={{ name: "Only in the editor", text: work.text }} to={{ name: "Only in the dropped text", text: text.text }} />
        ) : (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it
          <pre class="difference whole scroll" tabIndex={0}>
            {text.text}
          </pre>
        ))}
      <div class="bar">
        {text && chosen && <Action label="Bring it back" primary onClick={() => restore(chosen)} />}
        {text && <Action label="Download it" onClick={() => downloadText(text)} />}
        <Action label="Close" onClick={onClose} />
      </div>
    </Dialog>
  );
}
