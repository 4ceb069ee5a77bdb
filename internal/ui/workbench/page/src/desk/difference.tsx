// The lines in which two texts differ.

import { useEffect, useState } from "preact/hooks";
import { call, type DiffLine } from "../common/api";
import { count, Failure, useJob } from "../common/job";
import { Action } from "./dialog";

const linesAtOnce = 1000;

interface Side {
  name: string;
  text: string;
}

export function Difference({ from, to }: { from: Side; to: Side }) {
  const [hunks, setHunks] = useState<DiffLine[][]>();
  const [most, setMost] = useState(linesAtOnce);
  const { run, error } = useJob();
  useEffect(() => {
    setHunks(undefined);
    run(async (watch) => setHunks(await call("difference", { old: from.text, new: to.text }, watch)));
  }, [from.text, to.text, run]);
  const lines = hunks?.flat() ?? [];
  const starts = new Set(hunks?.slice(1).map(([line]) => line));
  return (
    <>
      <p class="legend">
        <span class="old">− {from.name}</span> <span class="new">+ {to.name}</span>
      </p>
      <Failure text={error} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it */}
      <section class="difference scroll" aria-label="Difference" tabIndex={0}>
        {hunks?.length === 0 && <p class="faint">The two have the same lines.</p>}
        {lines.slice(0, most).map((line) => (
          <div key={`${line.old} ${line.new}`} class={`${line.old ? (line.new ? "" : "old") : "new"} ${starts.has(line) ? "apart" : ""}`}>
            <code class="number">{line.old || ""}</code>
            <code class="number">{line.new || ""}</code>
            <code>{line.old ? (line.new ? " " : "−") : "+"}</code>
            <code>{line.text}</code>
          </div>
        ))}
        {lines.length > most && (
          <p>
            <Action label={`Show more of the other ${count(lines.length - most, "line")}`} onClick={() => setMost(most * 3)} />
          </p>
        )}
      </section>
    </>
  );
}
