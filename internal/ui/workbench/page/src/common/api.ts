// Calls to the server. The folder routes lists them, and the server's Go files define what their fields mean.

import { useEffect, useState } from "preact/hooks";
import type { ClaimsCalls } from "../routes/claims";
import type { CoverageCalls } from "../routes/coverage";
import type { DraftsCalls } from "../routes/drafts";
import type { EditingCalls } from "../routes/editing";
import type { FilesCalls } from "../routes/files";
import type { GameCalls } from "../routes/game";
import type { GraphCalls } from "../routes/graph";
import type { HistoryCalls } from "../routes/history";

export type * from "../routes/claims";
export type * from "../routes/coverage";
export type * from "../routes/drafts";
export type * from "../routes/editing";
export type * from "../routes/files";
export type * from "../routes/game";
export type * from "../routes/graph";
export type * from "../routes/history";

/** Each call's request and result. */
export type Calls = ClaimsCalls & CoverageCalls & DraftsCalls & EditingCalls & FilesCalls & GameCalls & GraphCalls & HistoryCalls;

export interface Progress {
  states: number;
  transitions: number;
}

export interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** A call waits for a server that has gone to come back, unless it is for now or never, as a save is. */
  now?: boolean;
}

/** The server does not hold the view that a call names. */
export class Forgotten extends Error {}

export const silence = "The server does not answer. Is ccscheck serve still running?";
const retryEvery = 500;
const contact = Object.assign(new EventTarget(), { lost: false });

function setLost(lost: boolean) {
  if (contact.lost === lost) return;
  contact.lost = lost;
  contact.dispatchEvent(new Event("change"));
}

/** Whether the last attempt to reach the server failed. */
export function useLostContact() {
  const [lost, show] = useState(contact.lost);
  useEffect(() => {
    const follow = () => show(contact.lost);
    follow();
    contact.addEventListener("change", follow);
    return () => contact.removeEventListener("change", follow);
  }, []);
  return lost;
}

let serving = "";

/** Asks what is served. A server that is started again on something else refuses the calls that follow. */
export async function start() {
  const setting = await call("start", {}, { now: true });
  serving = setting.serving;
  return setting;
}

async function post(name: string, body: string, { signal, now }: Watch) {
  for (;;) {
    const response = await fetch(`api/${name}`, { method: "POST", headers: { Serving: serving }, body, signal }).catch(() => undefined);
    signal?.throwIfAborted();
    setLost(!response);
    if (response) return response;
    if (now) throw new Error(silence);
    await new Promise((resolve) => setTimeout(resolve, retryEvery));
  }
}

/** Gives the results of a call as they come. */
export async function* results<Name extends keyof Calls>(name: Name, request: Calls[Name][0], watch: Watch = {}) {
  const response = await post(name, JSON.stringify(request), watch);
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () =>
    reader.read().catch(() => {
      throw new Error("The server stopped before it had finished.");
    });
  let unfinished = "";
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const text of lines) {
      watch.signal?.throwIfAborted();
      const line: { progress?: Progress; result?: Calls[Name][1]; error?: string; forgotten?: boolean } = JSON.parse(text);
      if (line.error) throw new (line.forgotten ? Forgotten : Error)(line.error);
      if (line.progress) watch.onProgress?.(line.progress);
      if (line.result !== undefined) yield line.result;
    }
  }
}

/** Gives the one result of a call. */
export async function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0], watch: Watch = {}) {
  const [result] = await Array.fromAsync(results(name, request, watch));
  watch.signal?.throwIfAborted();
  if (result === undefined) throw new Error("The server gave no answer.");
  return result;
}
