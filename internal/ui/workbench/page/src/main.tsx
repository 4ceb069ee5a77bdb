// The page: a model on the left, and a choice of views on the right.

import { render } from "preact";
import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import { Claims, type Subject } from "./claims/claims";
import { CoveragePane } from "./claims/coverage";
import { type Setting, silence, start, useLostContact } from "./common/api";
import { Failure } from "./common/job";
import type { Mark, Place, Shade } from "./common/marks";
import { keyOf, type Reading } from "./common/reading";
import { Split } from "./common/splitter";
import { Header } from "./desk/header";
import { type Desk, useWork, type Work } from "./desk/work";
import { Source } from "./editor/source";
import { GamePane } from "./game/game";
import { GraphPane } from "./graph/graph";
import { HistoryPane } from "./history/history";
import { useNarrow } from "./narrow";
import { order, Panel, type Tab, Tabs } from "./tabs";
import { TracePane } from "./trace/trace";

function App({ setting }: { setting: Setting }) {
  const desk = useWork(setting);
  const [tab, setTab] = useState(order.find((name) => `#${name}` === location.hash) ?? (setting.history ? "history" : "claims"));
  useEffect(() => history.replaceState(null, "", `#${tab}`), [tab]);
  const { work } = desk;
  const lost = useLostContact();
  useEffect(() => {
    document.title = work ? `${work.name} · ccscheck` : "ccscheck";
  }, [work]);
  if (!work) return <Failure text={desk.job.error} />;
  return (
    <>
      <Header setting={setting} desk={desk} work={work} />
      {lost && (
        <p class="notice" role="alert">
          {silence} The page goes on when it is back.
        </p>
      )}
      <Failure text={desk.read.error} />
      <main class={tab === "history" ? "wide" : ""}>
        <Bench key={keyOf(work)} desk={desk} work={work} tab={tab} onTab={setTab} />
        <Panel name="history" tab={tab}>
          <HistoryPane served={setting.history} />
        </Panel>
      </main>
    </>
  );
}

/** All that belongs to one model. */
function Bench({ desk, work, tab, onTab }: { desk: Desk; work: Work; tab: Tab; onTab: (tab: Tab) => void }) {
  const { reading, current, isCurrent, reread } = desk.read;
  const [marked, setMarked] = useState<{ tab: Tab; reading: Reading; places: Place[] }>();
  const mark = useCallback<Mark>((reading, places) => setMarked({ tab, reading, places }), [tab]);
  const [shaded, setShaded] = useState<{ reading: Reading; places: Shade[] }>();
  const shade = useCallback((reading: Reading, places: Shade[]) => setShaded({ reading, places }), []);
  const [needed, need] = useState<{ pane: 0 }>();
  const show: Mark = (reading, places) => {
    need({ pane: 0 });
    mark(reading, places);
  };
  const narrow = useNarrow();
  const [traced, setTraced] = useState<Subject>();
  const [played, setPlayed] = useState<Subject>();
  const opens = (next: Tab, set: (subject: Subject) => void) => (subject: Subject) => {
    set(subject);
    onTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  // The graph lists every agent, which is too much to render at each key.
  const graph = useMemo(() => reading && <GraphPane reading={reading} active={tab === "graph"} onMark={mark} />, [reading, tab, mark]);
  const views = (
    <>
      <Tabs tab={tab} onChoose={onTab} />
      <Panel name="claims" tab={tab}>
        {reading && (
          <Claims
            reading={reading}
            reread={reread}
            current={current}
            onTrace={opens("trace", setTraced)}
            onPlay={opens("game", setPlayed)}
          />
        )}
      </Panel>
      <Panel name="graph" tab={tab}>
        {graph}
      </Panel>
      <Panel name="trace" tab={tab}>
        {traced ? (
          <TracePane subject={traced} current={isCurrent(traced.reading)} active={tab === "trace"} onMark={mark} />
        ) : (
          <p class="empty">Verify the claims, and press Trace beside one to follow its evidence step by step.</p>
        )}
      </Panel>
      <Panel name="game" tab={tab}>
        {played ? (
          <GamePane subject={played} current={isCurrent(played.reading)} />
        ) : (
          <p class="empty">Press Play beside a claim to dispute its verdict. Formulas have a game, and so have ~ and ~~.</p>
        )}
      </Panel>
      <Panel name="coverage" tab={tab}>
        {reading && <CoveragePane reading={reading} current={current} reread={reread} onShade={shade} onShow={show} />}
      </Panel>
    </>
  );
  return (
    <Split
      id="bench"
      names={["the source", "the views"]}
      share={0.42}
      stacked={narrow}
      only={tab === "history" ? 1 : undefined}
      needed={needed}
    >
      <Source
        model={{ name: work.name, text: work.text }}
        reading={reading}
        marks={marked?.tab === tab && isCurrent(marked.reading) ? marked.places : none}
        shades={shaded && isCurrent(shaded.reading) ? shaded.places : none}
        onChange={(text) => desk.edit({ text })}
        onFormat={() => desk.format(work)}
      />
      {views}
    </Split>
  );
}

const none: never[] = [];

start().then(
  (setting) => render(<App setting={setting} />, document.body),
  (error: Error) => render(<Failure text={error.message} />, document.body),
);
