// A Linda history: a lane for each instance, tuple space at each event, and mismatches beside their specification.

import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { History, Mismatch, Moment } from "./api";
import { Editor } from "./editor";
import { encode } from "./files";
import { Held } from "./held";
import { count, Failure, useJob, Working } from "./job";
import { Lanes, type Row } from "./lanes";
import { Picker } from "./picker";
import { Stepper } from "./stepper";

export function HistoryPane({ served }: { served: boolean }) {
  const [held, setHeld] = useState<Held<"history">>();
  const history = held?.opened;
  const job = useJob();
  const { run } = job;
  const view = useRef<Held<"history"> | undefined>(undefined);
  const open = useCallback(
    (source: "served" | "sample" | "picked", picked: File[] = []) =>
      run(async (watch) => {
        setHeld(undefined);
        view.current = await Held.open("history", { source, files: await encode(picked) }, watch, view.current);
        setHeld(view.current);
      }),
    [run],
  );
  useEffect(() => {
    if (served) open("served");
  }, [served, open]);

  return (
    <>
      <div class="bar">
        <Picker label="Open a history and its specifications…" multiple onPick={(files) => open("picked", files)} />
        <button type="button" onClick={() => open(served ? "served" : "sample")}>
          {served ? "Read the served history again" : "Show a sample"}
        </button>
        <Working job={job} />
        {history && (
          <span id="findings">
            <b>{history.name}</b>: {count(history.events, "event")}, {findings(history)}
          </span>
        )}
      </div>
      <Failure text={job.error} />
      {history?.warnings.length ? <code class="notes warning scroll">{history.warnings.join("\n")}</code> : null}
      {held ? (
        held.opened.events > 0 && <Run key={held.key} view={held} />
      ) : (
        <p class="empty">
          <code>ccscheck linda run --history run.jsonl</code> records a history. Pick it here, together with its <code>.spec</code> files.
        </p>
      )}
    </>
  );
}

function findings({ specs, found, undecided, mismatches }: History) {
  if (Object.keys(specs).length === 0) return "not checked, since there is no specification";
  const listed = found > mismatches.length ? `, of which the first ${mismatches.length} are marked` : "";
  if (undecided) return `${count(found, "mismatch", "mismatches")} so far${listed}; a view was not checked to the end`;
  return found === 0 ? "no mismatch" : count(found, "mismatch", "mismatches") + listed;
}

function Run({ view }: { view: Held<"history"> }) {
  const history = view.opened;
  const { mismatches, specs } = history;
  const [at, setAt] = useState(mismatches[0]?.event.index ?? 0);
  const [moment, setMoment] = useState<Moment>();
  const { run, error } = useJob();
  useEffect(() => run(async (watch) => setMoment(await view.ask("moment", { at }, watch))), [view, at, run]);
  const goTo = (index: number) => setAt(Math.min(Math.max(index, 0), history.events - 1));

  const chart = useMemo(() => {
    const events = moment?.events ?? [];
    const lanes = [...new Set(events.map((event) => event.instance))];
    const rows = events.map(({ index, instance, action, kind }): Row => {
      const lane = lanes.indexOf(instance);
      const broken = mismatches.some((m) => m.event.index === index);
      return { number: index + 1, from: lane, to: lane, text: action, kind: broken ? "mismatch" : `is-${kind}` };
    });
    return { lanes, rowAt: (index: number) => rows[index - (events[0]?.index ?? 0)] };
  }, [moment, mismatches]);

  const here = useMemo(() => mismatches.filter((m) => m.event.index === moment?.at), [mismatches, moment]);
  const expected = useMemo(() => here.flatMap((m) => m.expected), [here]);
  const instance = moment?.events.find((event) => event.index === moment.at)?.instance ?? "";
  const file = here[0]?.file ?? `${instance.replace(/#\d+$/, "")}.spec`;
  const text = Object.hasOwn(specs, file) ? specs[file] : undefined;
  return (
    <>
      <Failure text={error} />
      <Stepper noun="Event" at={at + 1} first={1} last={history.events} onChoose={(n) => goTo(n - 1)} />
      {moment && (
        <div class="run">
          <Lanes label="Events by instance" {...chart} total={history.events} at={moment.at} onChoose={goTo} />
          <Space moment={moment} />
          <section class="source" aria-label="Specification">
            {mismatches.length > 0 && (
              <div class="mismatches scroll">
                {mismatches.map((m) => (
                  <Report key={`${m.event.index} ${m.view}`} mismatch={m} current={here.includes(m)} onChoose={goTo} />
                ))}
              </div>
            )}
            <h2>{text === undefined ? `There is no ${file}` : file}</h2>
            {text !== undefined && <Editor key={file} name={file} text={text} marks={expected} />}
          </section>
        </div>
      )}
    </>
  );
}

function Space({ moment: { tuples, contents, waiting } }: { moment: Moment }) {
  const unlisted = tuples - contents.reduce((sum, { copies }) => sum + copies, 0);
  return (
    <section class="space scroll" aria-label="Tuple space">
      <h2>{count(tuples, "tuple")} in the space</h2>
      {contents.map(({ tuple, copies }) => (
        <code key={tuple}>
          {tuple} {copies > 1 && <span class="faint">× {copies}</span>}
        </code>
      ))}
      {unlisted > 0 && <p class="faint">and {count(unlisted, "older tuple")}</p>}
      {waiting.length > 0 && <h2>Waiting</h2>}
      {waiting.map(({ instance, action }) => (
        <code key={instance}>
          <span class="faint target">{instance}</span>
          {action}
        </code>
      ))}
    </section>
  );
}

function Report({ mismatch, current, onChoose }: { mismatch: Mismatch; current: boolean; onChoose: (at: number) => void }) {
  const { event, view, expected } = mismatch;
  return (
    <button type="button" class="choice" aria-pressed={current} onClick={() => onChoose(event.index)}>
      <b class="bad">Event {event.index + 1}</b> <span class="faint">line {event.line}</span> {event.instance} breaks {view}
      <code class="target">found {event.action}</code>
      <code class="target">wanted {expected.map((x) => x.text).join(" or ") || "nothing more"}</code>
    </button>
  );
}
