// What a state is called in a picture, and what is said of one that does not go on.

import type { Fate, State } from "../common/api";
import { count } from "../common/job";
import { shorten, shortenApart } from "../common/shorten";
import { lineLength } from "./layout";

export const isShort = (text: string) => text !== "" && shorten(text, lineLength) === text;

/** On one line, a state goes by its expression if that is short. */
export const nameOf = (number: number, state?: State) => (state && isShort(state.text) ? state.text : `#${number}`);

/** Gives, for each of some states, the row in which they differ the most, or none if they differ in none. */
function tellingRows(states: State[]) {
  const columns = (states[0]?.rows ?? []).map((_, i) => states.map(({ rows }) => rows?.[i] ?? ""));
  const [best = []] = columns.toSorted((a, b) => new Set(b).size - new Set(a).size);
  return new Set(best).size > 1 ? best : [];
}

/** Gives what the first arrow into a state changes. */
type Changes = (state: State) => string[];

/** Describes states by their changes. Those that would read alike get what tells them apart. */
function descriptionsOf(states: State[], changesOf: Changes) {
  const descriptions = new Map<State, string[]>();
  const cut = (state: State) => JSON.stringify(changesOf(state).map((line) => shorten(line, lineLength)));
  for (const alike of Map.groupBy(states, cut).values()) {
    const changes = alike.map(changesOf);
    const columns = (changes[0] ?? []).map((_, i) => changes.map((lines) => lines[i] ?? ""));
    if (new Set(changes.map((lines) => lines.join("\n"))).size < alike.length) columns.push(tellingRows(alike));
    const short = columns.map((column) => shortenApart(column, lineLength));
    for (const [i, state] of alike.entries()) descriptions.set(state, [...new Set(short.flatMap((column) => column[i] || []))]);
  }
  return descriptions;
}

/** A short state goes by its expression. A long one goes by its number and a description. */
export function namesOf(states: State[], changesOf: Changes) {
  const texts = Map.groupBy(states, ({ text }) => text);
  const descriptions = descriptionsOf(
    states.filter(({ text }) => !isShort(text)),
    (state) => (state.agent ? [state.agent] : changesOf(state)),
  );
  const linesOf = (state: State) => {
    const isOwn = isShort(state.text) && texts.get(state.text)?.length === 1;
    return isOwn ? [state.text] : [`#${state.number}`, ...(descriptions.get(state) ?? [state.text])];
  };
  return new Map(states.map((state) => [state.number, linesOf(state)]));
}

/** How a state comes to a stop, or the states of a class do. */
export function fatesOf({ members, fates = [], moves, fault, deadlock, ended }: State): Fate["kind"][] {
  if (members) return fates.map(({ kind }) => kind);
  if (moves.length > 0 || fault) return [];
  if (ended) return ["ends"];
  return [deadlock ? "deadlocks" : "rests"];
}

export const faultOf = (state: State) => state.fault ?? state.moves.find((move) => move.fault)?.fault;

/** Gives "ends or diverges", and the like. */
export const alternativesOf = (fates: Fate["kind"][]) =>
  new Intl.ListFormat("en-GB", { type: "disjunction" }).format(fates.map((kind) => (kind === "rests" ? "stops" : kind)));

const fateWords = { diverges: "diverges", deadlocks: "deadlock", ends: "ended", rests: [] };

/** Says in a word or two what a state stands for, and why it has its colour. */
export function notesOf(state: State) {
  const members = state.members && state.members > 1 ? count(state.members, "state") : [];
  const fates = fatesOf(state);
  const fate = fates.length > 1 ? alternativesOf(fates) : fates.flatMap((kind) => fateWords[kind]);
  return [members, fate, faultOf(state) ? "error" : []].flat();
}
