// Opening a Linda history with its specifications, and what the check of it has found.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { call, type History, type HistoryRequest } from "../common/api";
import { encode, fit } from "../common/files";
import { Held } from "../common/held";
import { count, Failure, useJob, Working } from "../common/job";
import { Picker } from "../common/picker";
import { usePolling } from "../common/polling";
import { Run } from "./run";

const isSpec = (name: string) => name.endsWith(".spec");
const hasHistory = ({ source, files }: HistoryRequest) => source !== "picked" || !Object.keys(files).every(isSpec);
const nothing: HistoryRequest = { source: "picked", files: {} };

/** A pick of all the files in a folder may have the program too. A history that is picked without strays may have any name. */
function withoutStrays(files: File[]) {
  const isHistory = (name: string) => /\.jsonl$/i.test(name);
  return files.some(({ name }) => isHistory(name)) ? files.filter(({ name }) => isHistory(name) || isSpec(name)) : files;
}

/** Specifications join what is open. A history starts afresh, but takes the specifications that were waiting for one. */
function withPicked(last: HistoryRequest, files: Record<string, string>): HistoryRequest {
  const joins = Object.keys(files).every(isSpec) || !hasHistory(last);
  return joins ? { source: last.source, files: { ...last.files, ...files } } : { source: "picked", files };
}

export function HistoryPane({ served }: { served: boolean }) {
  const [request, setRequest] = useState(nothing);
  const [held, setHeld] = useState<Held<"history">>();
  const history = held?.opened;
  const job = useJob();
  const { run } = job;
  const view = useRef<Held<"history"> | undefined>(undefined);
  const open = useCallback(
    (ask: () => Promise<HistoryRequest> | HistoryRequest) =>
      run(async (watch) => {
        const next = await ask();
        setRequest(next);
        setHeld(undefined);
        if (!hasHistory(next)) return;
        view.current = await Held.open("history", next, watch, view.current);
        setHeld(view.current);
      }),
    [run],
  );
  useEffect(() => {
    if (served) open(() => ({ source: "served", files: {} }));
  }, [served, open]);
  const pick = (files: File[]) =>
    open(async () => {
      if (files.length === 0) throw new Error("A specification is a file named after its process, such as worker.spec.");
      if (!fit(files)) throw new Error("Picked files may have up to 24 MiB. Open a larger history with: ccscheck serve DIR HISTORY");
      return withPicked(request, await encode(files));
    });
  const builtIn = served ? "served" : "sample";
  const openBuiltIn = () => open(() => (request.source === builtIn ? request : { source: builtIn, files: {} }));

  const [outdated, setOutdated] = useState<History>();
  usePolling(async () => {
    if (history?.version) setOutdated((await call("historyVersion", {}, { now: true })) === history.version ? undefined : history);
  });
  const isOutdated = history !== undefined && outdated === history;
  const picked = Object.keys(request.files).filter(isSpec);
  return (
    <>
      <div class="bar">
        <Picker
          label="Open a history…"
          title="Pick its .spec files with it, or add them afterwards"
          multiple
          onPick={(files) => pick(withoutStrays(files))}
        />
        <Picker label="Add specifications…" multiple onPick={(files) => pick(files.filter(({ name }) => isSpec(name)))} />
        <button type="button" onClick={openBuiltIn}>
          {served ? "Read the served history again" : "Show a sample"}
        </button>
        {request.source !== "picked" && picked.length > 0 && (
          <button type="button" title={picked.join(", ")} onClick={() => open(() => ({ source: request.source, files: {} }))}>
            Drop {count(picked.length, "added specification")}
          </button>
        )}
        <Working job={job} />
        {history && (
          <span id="findings" role="status">
            <b>{history.name}</b>: {count(history.events, "event")}, {isOutdated ? "as they were before the change" : findings(history)}
          </span>
        )}
      </div>
      <Failure text={job.error} />
      {isOutdated && (
        <p class="notice" role="alert">
          The history or a specification has changed on disk, and this is about the old ones.{" "}
          <button type="button" onClick={openBuiltIn}>
            Read again
          </button>
        </p>
      )}
      {history && <Caveats history={history} />}
      {held
        ? held.opened.events > 0 && <Run key={held.key} view={held} picked={request.source === "picked" ? [] : picked} />
        : !job.busy && <Invitation waiting={hasHistory(request) ? [] : picked} />}
    </>
  );
}

function findings({ checked, unchecked, found, undecided }: History) {
  const mismatches = count(found, "mismatch", "mismatches");
  if (checked.length === 0) return "not checked";
  if (unchecked.length > 0 || undecided) return found > 0 ? `partly checked, with ${mismatches} so far` : "partly checked";
  return found > 0 ? mismatches : "no mismatch";
}

const listed = new Intl.ListFormat("en-GB");

/** What the check has left out, and its warnings. */
function Caveats({ history: { checked, unchecked, undecided, specs, warnings, moreWarnings } }: { history: History }) {
  const unused = Object.keys(specs).filter((file) => !checked.some((process) => file === `${process}.spec`));
  const lines = moreWarnings > 0 ? [...warnings, `and ${count(moreWarnings, "more warning")}`] : warnings;
  if (unchecked.length === 0 && !undecided && lines.length === 0) return null;
  return (
    <div class="notice caveats scroll">
      {unchecked.length > 0 && (
        <p>
          <b>{checked.length > 0 ? "Partly checked" : "Not checked"}:</b> {listed.format(unchecked)} {unchecked.length > 1 ? "have" : "has"}{" "}
          no specification. Add {unchecked.length > 1 ? "their .spec files" : `${unchecked[0]}.spec`}.
          {unused.length > 0 && ` No process of this history is named for ${listed.format(unused)}.`}
        </p>
      )}
      {undecided && (
        <p>
          <b>Partly checked:</b> a view was not checked to the end.
        </p>
      )}
      {lines.length > 0 && <pre>{lines.join("\n")}</pre>}
    </div>
  );
}

function Invitation({ waiting }: { waiting: string[] }) {
  if (waiting.length > 0) return <p class="empty">Open a history, to check it against {listed.format(waiting)}.</p>;
  return (
    <p class="empty">
      <code>ccscheck linda run --history run.jsonl</code> records a history. Open it here, and add its <code>.spec</code> files.
    </p>
  );
}
