// The mismatches of a history: what was found beside what was wanted.

import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { History, Mismatch, Moment, Span } from "../common/api";
import { count } from "../common/job";

type Choose = (index: number) => void;

const keyOf = ({ event, view }: Mismatch) => `${event.index} ${view}`;

export function Mismatches({ history, moment, onChoose }: { history: History; moment: Moment; onChoose: Choose }) {
  const list = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the current event
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }, [moment]);
  const shown = new Map([...history.mismatches, ...moment.mismatches].map((m) => [keyOf(m), m]));
  return (
    <div class="mismatches scroll" ref={list}>
      {[...shown].map(([key, m]) => (
        <Report key={key} mismatch={m} current={m.event.index === moment.at} onChoose={onChoose} />
      ))}
      {history.found > shown.size && (
        <p class="faint">Search for “mismatch” to reach the other {count(history.found - shown.size, "mismatch", "mismatches")}.</p>
      )}
    </div>
  );
}

function Report({ mismatch, current, onChoose }: { mismatch: Mismatch; current: boolean; onChoose: Choose }) {
  const { event, view, found, fields, expected } = mismatch;
  const [first] = fields;
  return (
    <button type="button" class="choice" aria-pressed={current} onClick={() => onChoose(event.index)}>
      <b class="bad">Line {event.line}</b> {event.instance} breaks {view}
      {first && `${fields.length > 1 ? ", first" : ""} in field ${first}`}
      <code class="contrast">
        <span class="faint">found </span>
        <Fields spans={found} />
        {expected.map(({ text, marked }, i) => (
          <Fragment key={text}>
            <span class="faint">{i === 0 ? "wanted " : "or "}</span>
            <Fields spans={marked} />
          </Fragment>
        ))}
        {expected.length === 0 && (
          <>
            <span class="faint">wanted </span>nothing more
          </>
        )}
      </code>
    </button>
  );
}

function Fields({ spans }: { spans: Span[] }) {
  // biome-ignore lint/suspicious/noArrayIndexKey: a field is known by its place
  return <span>{spans.map(({ text, mark }, i) => (mark === "changed" ? <mark key={i}>{text}</mark> : text))}</span>;
}
