// A run, played step by step: on its graph, as a chart, and by its state.

import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import { clamp } from "../chart/arrows";
import { Lanes } from "../chart/lanes";
import { sheetOf } from "../chart/sheet";
import { Stepper } from "../chart/stepper";
import { methodOf, type Subject } from "../claims/claims";
import { Notes, notesOf } from "../claims/notes";
import type { Outcome } from "../common/api";
import { Failure } from "../common/job";
import { type Mark, placeOf, placesOf } from "../common/marks";
import { FetchedScene } from "../common/scene";
import { shorten } from "../common/shorten";
import { Split } from "../common/splitter";
import { exportSvg } from "../common/svg";
import { Picture } from "../graph/picture";
import { blamesDeadlock, chartOf, edgesBetween, lastStop, lengthAt, type Path, stateAt, takenAt } from "./path";
import { storyOf } from "./story";
import { useStretch } from "./stretch";

interface Props {
  subject: Subject;
  outcome: Outcome;
  path: Path;
  active: boolean;
  onMark: Mark;
}

const longestTitle = 120;

export function Playback({ subject: { reading, index }, outcome, path, active, onMark }: Props) {
  const [choice, setChoice] = useState({ at: 0 });
  const { at } = choice;
  const [aside, setAside] = useState<number>();
  const last = lastStop(path);
  const goTo = (stop: number) => {
    setChoice({ at: clamp(stop, 0, last) });
    setAside(undefined);
  };
  useEffect(() => {
    if (active) onMark(reading, placesOf(path.stops[choice.at]?.step));
  }, [active, reading, path, choice, onMark]);

  const claim = reading.claims[index];
  const title = claim?.title ?? "";
  const story = storyOf(path, outcome.verdict, claim);
  const method = methodOf(outcome);
  const notes = notesOf(outcome);
  const chart = useMemo(() => chartOf(path), [path]);
  const exportChart = () => {
    const lines = notes.map((note) => note.text);
    exportSvg(title, sheetOf(chart, `“${title}” ${story}`, lines));
  };
  const selected = aside ?? stateAt(path, at);
  const isLasso = path.lead < last;
  return (
    <>
      <div class="story">
        <h2 title={title}>“{shorten(title, longestTitle)}”</h2> <span id="story">{story}</span>{" "}
        {method && <span class="faint method">({method})</span>}
        <Notes notes={notes} onPoint={(position) => onMark(reading, placeOf(position))} />
      </div>
      {last > 0 && (
        <Stepper
          noun="Step"
          at={at}
          first={0}
          last={last}
          again={isLasso ? path.lead + 1 : undefined}
          counted={[lengthAt(path, at), lengthAt(path, last)]}
          onChoose={goTo}
        >
          <button type="button" onClick={() => goTo(isLasso ? path.lead + 1 : last)}>
            {isLasso ? "To the loop" : "To the end"}
          </button>
        </Stepper>
      )}
      <Split id="trace-state" names={["the run", "the state"]} share={0.68} stacked>
        <Split id="trace-chart" names={["the graph", "the chart"]} share={0.34} only={last > 0 ? undefined : 0}>
          <RunGraph title={title} path={path} at={at} selected={selected} onSelect={setAside} />
          <Lanes
            label="Sequence chart"
            lanes={chart.briefs}
            wholeNames={chart.lanes}
            total={last}
            rowAt={(row) => chart.rows[row]}
            loop={chart.loop}
            at={at - 1}
            choice={choice}
            onChoose={(row) => goTo(row + 1)}
          >
            <button type="button" onClick={exportChart}>
              Export chart
            </button>
            {isLasso && <span class="loop-key">Loop: {stepsText(path, path.lead, last)}</span>}
          </Lanes>
        </Split>
        <RunState path={path} at={at} selected={selected} />
      </Split>
    </>
  );
}

/** Names the steps between two stops. */
function stepsText(path: Path, first: number, last: number) {
  const [from, to] = [lengthAt(path, first) + 1, lengthAt(path, last)];
  if (from > to) return "only signals";
  return from === to ? `step ${to.toLocaleString("en")}` : `steps ${from.toLocaleString("en")}–${to.toLocaleString("en")}`;
}

interface Moment {
  path: Path;
  at: number;
  /** The state at that stop, unless the user has chosen another in the graph. */
  selected: number;
}

function RunGraph({ title, path, at, selected, onSelect }: Moment & { title: string; onSelect: (state: number) => void }) {
  const { stretch, unfolding, error, unfold, fold } = useStretch(path, at);
  if (!stretch || !unfolding) return <Failure text={error} />;
  const { first, last } = stretch;
  const part = first > 0 || last < lastStop(path) ? stepsText(path, first, last) : undefined;
  return (
    <>
      {part && (
        <p class="stretch faint" title="The graph moves on with the current step. The chart has all the steps.">
          Only {part} of {lengthAt(path, lastStop(path)).toLocaleString("en")}
        </p>
      )}
      <Failure text={error} />
      <Picture
        id="trace"
        title={`${title} graph ${part ?? ""}`}
        exportLabel={part ? "Export this part" : "Export graph"}
        unfolding={unfolding}
        initial={stateAt(path, 0)}
        selected={selected}
        taken={at > 0 ? edgesBetween(path, at - 1, at)[0] : undefined}
        loop={edgesBetween(path, Math.max(first, path.lead), last)}
        onSelect={onSelect}
        onUnfold={unfold}
        onFold={fold}
      />
    </>
  );
}

function RunState({ path, at, selected }: Moment) {
  const isOnRun = selected === stateAt(path, at);
  const ask = useCallback(
    async (signal: AbortSignal, all: boolean) => {
      if (!isOnRun) return path.view.ask("state", { state: selected, all }, { signal });
      if (at === path.lead && path.endsInOtherWords) return path.end.scene;
      return path.view.ask("stop", { since: takenAt(path, at - 1), taken: takenAt(path, at), all }, { signal });
    },
    [path, isOnRun, at, selected],
  );
  const step = path.stops[at]?.step;
  const when = step ? `after ${step.number ? `step ${step.number.toLocaleString("en")}` : step.text}` : "at the start";
  const isEnd = isOnRun && at === path.lead;
  return (
    <section class="moment stated" aria-label="State">
      <h2>
        {isOnRun ? `The state ${when}` : `State #${selected}`}
        {isEnd &&
          path.last?.deadlock &&
          (blamesDeadlock(path) ? <span class="bad"> is a deadlock</span> : <span class="faint">, which has no move</span>)}
        {isEnd && path.lead < lastStop(path) && <span class="faint">, where the loop starts</span>}
      </h2>
      <FetchedScene ask={ask} />
    </section>
  );
}
