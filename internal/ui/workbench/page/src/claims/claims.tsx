// The claims and their verdicts. A verdict is shown only beside the very text that it is about.

import { useEffect, useState } from "preact/hooks";
import { type Claim, type Outcome, results, type Watch } from "../common/api";
import { count, Failure, useJob, Working } from "../common/job";
import { type Reading, same } from "../common/reading";
import { Notes, notesOf } from "./notes";

/** One claim of one text. */
export interface Subject {
  reading: Reading;
  index: number;
  /** The method that is chosen, and the outcome if that method gave it. */
  method: string;
  outcome?: Outcome;
}

/** An outcome, and the method that was chosen for it. */
interface Found extends Outcome {
  chosen: string;
}

interface Props {
  reading: Reading;
  /** Whether the editor's text is still that of the reading. */
  current: boolean;
  /** Reads the text again, since an import may have changed. */
  reread: (watch: Watch) => Promise<Reading>;
  onTrace: (subject: Subject) => void;
  onPlay: (subject: Subject) => void;
}

const methods = {
  auto: "Any method",
  direct: "Every state",
  symmetry: "Symmetry",
  "partial-order": "Partial order",
  "symmetry+partial-order": "Both of those",
  compositional: "Part by part",
  random: "Random search",
};

export function Claims({ reading, current, reread, onTrace, onPlay }: Props) {
  const [found, setFound] = useState<{ reading: Reading; outcomes: Map<number, Found> }>();
  const [running, setRunning] = useState<{ reading: Reading; index: number }>();
  const [wanted, setWanted] = useState(false);
  const [method, setMethod] = useState("auto");
  const job = useJob();
  const outcomes = current && found && same(found.reading, reading) ? found.outcomes : new Map<number, Found>();

  const verify = (claim?: number) =>
    job.run(async (watch) => {
      setRunning(undefined);
      const fresh = await reread(watch);
      if (!fresh.valid) return;
      const known = new Map(claim !== undefined && same(fresh, reading) ? outcomes : []);
      setFound({ reading: fresh, outcomes: known });
      setRunning({ reading: fresh, index: claim ?? 0 });
      for await (const outcome of results("verify", { ...fresh.model, claim, method }, watch)) {
        setFound({ reading: fresh, outcomes: known.set(outcome.claim, { ...outcome, chosen: method }) });
        setRunning({ reading: fresh, index: outcome.claim + 1 });
      }
    });

  // A request waits until what was just typed has been read.
  useEffect(() => {
    if (wanted && current) {
      setWanted(false);
      verify();
    }
  });
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => (event.ctrlKey || event.metaKey) && event.key === "Enter" && setWanted(true);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <>
      <div class="bar">
        <button type="button" class="primary" title="Ctrl+Enter" disabled={reading.claims.length === 0} onClick={() => setWanted(true)}>
          Verify all
        </button>
        <select aria-label="Method" value={method} onChange={(e) => setMethod(e.currentTarget.value)}>
          {Object.entries(methods).map(([name, text]) => (
            <option key={name} value={name}>
              {text}
            </option>
          ))}
        </select>
        <Working job={job} />
        <span role="status" id="tally">
          {!job.busy && tally([...outcomes.values()], reading.claims.length)}
        </span>
      </div>
      <Failure text={job.error} />
      {reading.claims.length === 0 && (
        <p class="empty">
          {reading.valid ? (
            <>
              This model has no claims. Add one, such as <code>check P |= DeadlockFree;</code>
            </>
          ) : (
            "The claims appear here once the model has no errors."
          )}
        </p>
      )}
      <ol class="claims scroll">
        {reading.claims.map((claim, index) => {
          const outcome = outcomes.get(index);
          const busy = job.busy && running?.index === index && same(running.reading, reading);
          const subject = { reading, index, method, outcome: outcome?.chosen === method ? outcome : undefined };
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a claim is known by its place
            <li key={index}>
              <Badge outcome={outcome} busy={busy} />
              <div>
                <span class="title">{claim.title}</span>
                <Summary claim={claim} outcome={outcome} />
              </div>
              <div class="actions">
                {outcome && hasTrace(claim, outcome) && (
                  <button type="button" aria-label={`Trace: ${claim.title}`} onClick={() => onTrace(subject)}>
                    Trace
                  </button>
                )}
                {claim.playable && (
                  <button type="button" aria-label={`Play: ${claim.title}`} onClick={() => onPlay(subject)}>
                    Play
                  </button>
                )}
                <button type="button" aria-label={`Check: ${claim.title}`} onClick={() => verify(index)}>
                  Check
                </button>
              </div>
              {outcome && <Details outcome={outcome} />}
            </li>
          );
        })}
      </ol>
    </>
  );
}

/** Says how a verdict was reached. One that needed no states has no method. */
export const methodOf = ({ method, states }: Outcome) => method ?? (states > 0 ? "explored directly" : undefined);

function hasTrace({ formula, runs }: Claim, { trace, verdict }: Outcome) {
  return trace !== undefined || (formula && verdict !== "undecided") || (runs && verdict === "false");
}

function resultOf(outcome: Outcome) {
  return outcome.fault ? "error" : outcome.verdict === "undecided" ? "undecided" : outcome.passed ? "pass" : "fail";
}

function tally(outcomes: Outcome[], claims: number) {
  if (outcomes.length === 0) return "";
  const of = (result: string) => outcomes.filter((outcome) => resultOf(outcome) === result).length;
  const others = { undecided: of("undecided"), "with errors": of("error"), "not checked": claims - outcomes.length };
  const rest = Object.entries(others).flatMap(([what, n]) => (n > 0 ? `${n} ${what}` : []));
  return [`${of("pass")} passed`, `${of("fail")} failed`, ...rest].join(", ");
}

function Badge({ outcome, busy }: { outcome?: Outcome; busy: boolean }) {
  if (busy) return <span class="badge">checking</span>;
  return outcome ? <span class={`badge ${resultOf(outcome)}`}>{resultOf(outcome)}</span> : <span class="badge">–</span>;
}

function Summary({ claim, outcome }: { claim: Claim; outcome?: Outcome }) {
  if (!outcome) return <p class="faint">Expected to be {String(claim.expected)}</p>;
  const time = outcome.seconds < 1 ? `${(outcome.seconds * 1000).toFixed(1)} ms` : `${outcome.seconds.toFixed(2)} s`;
  const verdict = outcome.stop ?? `${outcome.verdict}${outcome.passed && !claim.expected ? ", as expected" : ""}`;
  const method = methodOf(outcome);
  return (
    <p class="faint">
      {verdict} · {count(outcome.states, "state")} · {time}
      {method && <span class="method"> · {method}</span>}
    </p>
  );
}

function Details({ outcome }: { outcome: Outcome }) {
  // What is said of a loop names its steps, so it is left to the trace.
  const isLasso = outcome.trace && outcome.trace.loop > 0 && !outcome.trace.compares;
  return (
    <div class="account">
      {outcome.advice && <p>Next, try {outcome.advice.join("; or ")}</p>}
      <Notes notes={isLasso ? (outcome.reasons ?? []) : notesOf(outcome)} />
      {outcome.warnings?.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      <Failure text={outcome.fault} />
    </div>
  );
}
