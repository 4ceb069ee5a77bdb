// The page: a model on the left, and a choice of views on the right.

import { render } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { type Setting, start } from "./api";
import { Claims, type Subject } from "./claims";
import { CoveragePane } from "./coverage";
import type { Place } from "./editor";
import { GamePane } from "./game";
import { GraphPane } from "./graph";
import { Header } from "./header";
import { HistoryPane } from "./history";
import { Failure } from "./job";
import { Source, same, useReading } from "./source";
import { TracePane } from "./trace";
import { type Desk, useWork, type Work } from "./work";

const tabs = { claims: "Claims", graph: "Graph", trace: "Trace", game: "Game", coverage: "Coverage", history: "Linda history" };
type Tab = keyof typeof tabs;
const order = Object.keys(tabs) as Tab[];

function App({ setting }: { setting: Setting }) {
  const desk = useWork(setting);
  const [tab, setTab] = useState(order.find((name) => `#${name}` === location.hash) ?? (setting.history ? "history" : "claims"));
  useEffect(() => history.replaceState(null, "", `#${tab}`), [tab]);
  const { work } = desk;
  useEffect(() => {
    document.title = work ? `${work.name} · ccscheck` : "ccscheck";
  }, [work]);
  if (!work) return <Failure text={desk.error} />;
  return (
    <>
      <Header setting={setting} desk={desk} work={work} />
      <main class={tab === "history" ? "wide" : ""}>
        <Tabs tab={tab} onChoose={setTab} />
        <Bench key={`${work.origin} ${work.name}`} desk={desk} work={work} tab={tab} onTab={setTab} />
        <Panel name="history" tab={tab}>
          <HistoryPane served={setting.history} />
        </Panel>
      </main>
    </>
  );
}

function Tabs({ tab, onChoose }: { tab: Tab; onChoose: (tab: Tab) => void }) {
  const onKey = (event: KeyboardEvent) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const next = by && order.at((order.indexOf(tab) + by) % order.length);
    if (!next) return;
    onChoose(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" onKeyDown={onKey}>
      {order.map((name) => (
        <button key={name} type="button" role="tab" id={`tab-${name}`} aria-selected={name === tab} onClick={() => onChoose(name)}>
          {tabs[name]}
        </button>
      ))}
    </div>
  );
}

function Panel({ name, tab, children }: { name: Tab; tab: Tab; children: preact.ComponentChildren }) {
  return (
    <section class="panel" role="tabpanel" id={`${name}-panel`} aria-labelledby={`tab-${name}`} hidden={name !== tab}>
      {children}
    </section>
  );
}

/** All that belongs to one model. */
function Bench({ desk, work, tab, onTab }: { desk: Desk; work: Work; tab: Tab; onTab: (tab: Tab) => void }) {
  const { reading, reread, error } = useReading(work);
  const [marks, setMarks] = useState<Record<string, Place[]>>({});
  const markGraph = useCallback((graph: Place[]) => setMarks({ graph }), []);
  const markTrace = useCallback((trace: Place[]) => setMarks({ trace }), []);
  const markCoverage = useCallback((coverage: Place[]) => setMarks({ coverage }), []);
  const [traced, setTraced] = useState<Subject>();
  const [played, setPlayed] = useState<Subject>();
  const current = reading?.model.text === work.text;
  const isCurrent = (subject: Subject) => current && same(subject.reading, reading);
  const opens = (next: Tab, set: (subject: Subject) => void) => (subject: Subject) => {
    set(subject);
    onTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <>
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
        {reading && <GraphPane reading={reading} active={tab === "graph"} onMark={markGraph} />}
      </Panel>
      <Panel name="trace" tab={tab}>
        {traced ? (
          <TracePane subject={traced} current={isCurrent(traced)} active={tab === "trace"} onMark={markTrace} />
        ) : (
          <p class="empty">Verify the claims, and press Trace beside one to follow its evidence step by step.</p>
        )}
      </Panel>
      <Panel name="game" tab={tab}>
        {played ? (
          <GamePane subject={played} current={isCurrent(played)} />
        ) : (
          <p class="empty">Press Play beside a claim to dispute its verdict. Formulas have a game, and so have ~ and ~~.</p>
        )}
      </Panel>
      <Panel name="coverage" tab={tab}>
        {reading && <CoveragePane reading={reading} current={current} active={tab === "coverage"} reread={reread} onMark={markCoverage} />}
      </Panel>
      <Source
        model={{ name: work.name, text: work.text }}
        reading={reading}
        marks={marks[tab] ?? unmarked}
        onChange={(text) => desk.change({ ...work, text })}
        error={desk.error ?? error}
      />
    </>
  );
}

const unmarked: Place[] = [];

start().then(
  (setting) => render(<App setting={setting} />, document.body),
  (error: Error) => render(<Failure text={error.message} />, document.body),
);
