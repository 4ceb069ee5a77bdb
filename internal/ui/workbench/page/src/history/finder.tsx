// Finding an event of a history, by its text or by its line.

import { useState } from "preact/hooks";
import type { Held } from "../common/held";
import { useJob } from "../common/job";

export function Finder({ view, at, onChoose }: { view: Held<"history">; at: number; onChoose: (index: number) => void }) {
  const [text, setText] = useState("");
  // What is said is about one event, and goes when another is chosen.
  const [said, say] = useState<{ at: number; words: string }>();
  const { run, error } = useJob();
  const arrive = (index: number, words: string) => {
    onChoose(index);
    say({ at: index, words });
  };

  /** By is 1 for the next match, -1 for the one before, and 0 if the current event will do. */
  const search = (text: string, by: number) =>
    run(async (watch) => {
      if (text.trim() === "") return say(undefined);
      const hit = await view.ask("search", { text, from: at + by, backward: by < 0 }, watch);
      if (hit.matches === 0) say({ at, words: "No match" });
      else arrive(hit.at, `Match ${hit.rank.toLocaleString("en")} of ${hit.matches.toLocaleString("en")}`);
    });

  const goTo = (typed: string) =>
    run(async (watch) => {
      const digits = typed.replace(/[\s,]/g, "");
      if (!/^\d+$/.test(digits)) return say({ at, words: "Type a line's number" });
      const line = Math.min(Number(digits), Number.MAX_SAFE_INTEGER);
      const event = await view.ask("line", { line }, watch);
      arrive(event.index, event.line === line ? "" : "That line has no event");
    });

  return (
    <search class="bar finder">
      <span class="faint said" role="status">
        {error ?? (said?.at === at && said.words)}
      </span>
      <input
        type="search"
        aria-label="Search the history"
        placeholder="Search"
        title="Enter finds the next, and Shift+Enter the one before"
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          search(value, 0);
        }}
        onKeyDown={(event) => event.key === "Enter" && search(text, event.shiftKey ? -1 : 1)}
      />
      <button type="button" aria-label="Match before" title="Match before" onClick={() => search(text, -1)}>
        ↑
      </button>
      <button type="button" aria-label="Next match" title="Next match" onClick={() => search(text, 1)}>
        ↓
      </button>
      <input
        class="to-line"
        inputMode="numeric"
        aria-label="Go to line"
        placeholder="Go to line"
        title="Type a number, and press Enter"
        onKeyDown={(event) => event.key === "Enter" && goTo(event.currentTarget.value)}
      />
    </search>
  );
}
