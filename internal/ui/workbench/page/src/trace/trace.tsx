// The evidence for one claim: what it says, and its run.

import { useEffect, useRef, useState } from "preact/hooks";
import { methodOf, type Subject } from "../claims/claims";
import { call, type Outcome } from "../common/api";
import { Failure, useJob, Working } from "../common/job";
import type { Mark } from "../common/marks";
import { follow, type Path } from "./path";
import { Playback } from "./playback";

interface Props {
  subject: Subject;
  /** Whether the editor still has the subject's text. */
  current: boolean;
  active: boolean;
  onMark: Mark;
}

export function TracePane({ subject, current, active, onMark }: Props) {
  const [found, setFound] = useState<{ subject: Subject; outcome: Outcome; path: Path }>();
  const job = useJob();
  const { run } = job;
  const view = useRef<Path["view"] | undefined>(undefined);

  useEffect(() => {
    run(async (watch) => {
      const { reading, index, method } = subject;
      const outcome = subject.outcome?.trace ? subject.outcome : await call("verify", { ...reading.model, claim: index, method }, watch);
      if (!outcome.trace) throw new Error(whyNoTrace(outcome));
      const path = await follow(subject, outcome.trace, watch, view.current);
      view.current = path.view;
      setFound({ subject, outcome, path });
    });
  }, [subject, run]);

  const shown = found?.subject === subject ? found : undefined;
  // The marks of the last trace say nothing of this claim.
  useEffect(() => {
    if (active && !shown) onMark(subject.reading, []);
  }, [active, shown, subject, onMark]);

  return (
    <>
      {!current && <p class="notice">The model has changed since this trace was found.</p>}
      {shown ? (
        <Playback key={shown.path.view.key} {...shown} active={active} onMark={onMark} />
      ) : (
        <>
          <div class="bar">
            <h2>“{subject.reading.claims[subject.index]?.title}”</h2>
            <Working job={job} />
          </div>
          <Failure text={job.error} />
        </>
      )}
    </>
  );
}

function whyNoTrace(outcome: Outcome) {
  const { fault, verdict, stop, notes } = outcome;
  if (fault) return fault;
  const method = methodOf(outcome);
  const known = `The claim is ${verdict}${method ? ` (${method})` : ""}`;
  if (verdict === "undecided") return `${known}, so there is no trace${stop ? `: ${stop}` : "."}`;
  if (notes) return [`${known}, but there is no trace to show.`, ...notes].join("\n");
  return `${known}, but no trace was found by this method and within the bounds.`;
}
