// Work on the server that the user can watch and cancel.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Progress, Watch } from "./api";

export interface Job {
  busy: boolean;
  progress?: Progress;
  error?: string;
  cancelled?: boolean;
  /** Starts some work, and ends the work before it. */
  run: (work: (watch: Watch) => Promise<void>) => void;
  cancel: () => void;
}

export function useJob(): Job {
  const [state, setState] = useState<Omit<Job, "run" | "cancel">>({ busy: false });
  const latest = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => latest.current?.abort(), []);
  const run = useCallback((work: (watch: Watch) => Promise<void>) => {
    latest.current?.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    const report = (next: typeof state) => signal.aborted || setState(next);
    report({ busy: true });
    work({ signal, onProgress: (progress) => report({ busy: true, progress }) }).then(
      () => report({ busy: false }),
      (error: Error) => report({ busy: false, error: error.message }),
    );
  }, []);
  const cancel = useCallback(() => {
    latest.current?.abort();
    setState({ busy: false, cancelled: true });
  }, []);
  return { ...state, run, cancel };
}

export function count(n: number, noun: string, plural = `${noun}s`) {
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

export function Working({ job }: { job: Job }) {
  if (!job.busy) return job.cancelled ? <span class="faint">Cancelled.</span> : null;
  return (
    <span class="working">
      <button type="button" onClick={job.cancel}>
        Cancel
      </button>
      <progress aria-label="Working" />
      {job.progress && <span class="faint">{count(job.progress.states, "state")} so far</span>}
    </span>
  );
}

export function Failure({ text }: { text?: string }) {
  return text ? (
    <pre class="failure" role="alert">
      {text}
    </pre>
  ) : null;
}
