// An open Linda history: a lane for each instance, tuple space at each event, and mismatches beside their specification.

import { useEffect, useMemo, useState } from "preact/hooks";
import { Lanes, type Row } from "../chart/lanes";
import { Stepper } from "../chart/stepper";
import type { History, Moment } from "../common/api";
import type { Held } from "../common/held";
import { count, Failure, useJob } from "../common/job";
import { Split } from "../common/splitter";
import { Editor } from "../editor/editor";
import { useEvents } from "./events";
import { Finder } from "./finder";
import { Mismatches } from "./mismatches";

type Choose = (index: number) => void;

/** Picked names the specifications that the user has added to those of the history's source. */
export function Run({ view, picked }: { view: Held<"history">; picked: string[] }) {
  const history = view.opened;
  const [choice, setChoice] = useState({ at: history.mismatches[0]?.event.index ?? 0 });
  const { at } = choice;
  const choose: Choose = (at) => setChoice({ at });
  const [moment, setMoment] = useState<Moment>();
  const { run, error } = useJob();
  useEffect(() => run(async (watch) => setMoment(await view.ask("moment", { at }, watch))), [view, at, run]);
  const events = useEvents(view);

  // The current event stays known, however far the chart is scrolled from it.
  const current = moment?.events.find((event) => event.index === moment.at);
  const eventAt = (index: number) => (index === current?.index ? current : events.at(index));
  const rowAt = (index: number): Row | undefined => {
    const event = eventAt(index);
    if (!event) return undefined;
    const { line, lane, brief, kind, mismatch } = event;
    const whole = index === moment?.at ? moment.action : event.action;
    return { number: line, from: lane, to: lane, text: brief, whole, kind: mismatch ? "mismatch" : `is-${kind}` };
  };
  const line = (eventAt(at) ?? current)?.line ?? history.firstLine;
  return (
    <>
      <Failure text={error ?? events.error} />
      <div class="moving">
        <Stepper noun="Line" at={at} first={0} last={history.events - 1} counted={[line, history.lastLine]} onChoose={choose} />
        <Finder view={view} at={at} onChoose={choose} />
      </div>
      <div class="run fill">
        <Split id="history" names={["the chart", "tuple space and the specification"]} share={0.48}>
          <Lanes
            label="Events by instance"
            lanes={history.lanes}
            total={history.events}
            rowAt={rowAt}
            at={at}
            choice={choice}
            onChoose={choose}
            onShow={events.show}
          />
          <Split id="history-details" names={["tuple space", "the specification"]} share={0.35}>
            {moment && <Space moment={moment} onChoose={choose} />}
            {moment && <Specification history={history} moment={moment} picked={picked} onChoose={choose} />}
          </Split>
        </Split>
      </div>
    </>
  );
}

function Space({ moment: { tuples, contents, waiting, waiters }, onChoose }: { moment: Moment; onChoose: Choose }) {
  const unlisted = tuples - contents.reduce((sum, { copies }) => sum + copies, 0);
  return (
    <>
      <section class="space tuples scroll" aria-label="Tuple space">
        <h2>{count(tuples, "tuple")} in the space</h2>
        {contents.map(({ tuple, copies, put }) => (
          <button key={put} type="button" title="Go to where it was put" onClick={() => onChoose(put)}>
            {tuple} {copies > 1 && <span class="faint">× {copies}</span>}
          </button>
        ))}
        {unlisted > 0 && <p class="faint">and {count(unlisted, "older tuple")}</p>}
      </section>
      <section class="space waiters scroll" aria-label="Waiting requests">
        <h2>{waiters > 0 ? count(waiters, "instance waits", "instances wait") : "No instance waits"}</h2>
        {waiting.map(({ index, instance, brief }) => (
          <button key={index} type="button" title="Go to this request" onClick={() => onChoose(index)}>
            <span class="faint">{instance}</span> {brief}
          </button>
        ))}
        {waiters > waiting.length && <p class="faint">and {count(waiters - waiting.length, "later request")}</p>}
      </section>
    </>
  );
}

function Specification({ history, moment, picked, onChoose }: { history: History; moment: Moment; picked: string[]; onChoose: Choose }) {
  const { spec } = moment;
  const text = Object.hasOwn(history.specs, spec) ? history.specs[spec] : undefined;
  const expected = useMemo(() => moment.mismatches.flatMap((m) => m.expected), [moment]);
  return (
    <Split id="history-spec" names={["the mismatches", "the text"]} share={0.32} stacked only={history.found > 0 ? undefined : 1}>
      <Mismatches history={history} moment={moment} onChoose={onChoose} />
      <section class="source" aria-label="Specification">
        <h2>
          {text === undefined ? `There is no ${spec}` : spec} {picked.includes(spec) && <span class="faint">as you added it</span>}
        </h2>
        {text !== undefined && <Editor key={spec} name={spec} text={text} marks={expected} />}
      </section>
    </Split>
  );
}
