// The tabs that choose a view, and the panels that they show.

const tabs = { claims: "Claims", graph: "Graph", trace: "Trace", game: "Game", coverage: "Coverage", history: "Linda history" };
export type Tab = keyof typeof tabs;
export const order = Object.keys(tabs) as Tab[];

export function Tabs({ tab, onChoose }: { tab: Tab; onChoose: (tab: Tab) => void }) {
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

export function Panel({ name, tab, children }: { name: Tab; tab: Tab; children: preact.ComponentChildren }) {
  return (
    <section class="panel" role="tabpanel" id={`${name}-panel`} aria-labelledby={`tab-${name}`} hidden={name !== tab}>
      {children}
    </section>
  );
}
