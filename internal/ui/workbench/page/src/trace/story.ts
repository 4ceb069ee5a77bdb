// The sentence that says how a trace shows its verdict.

import type { Claim } from "../common/api";
import { count } from "../common/job";
import { shorten } from "../common/shorten";
import { lastStop, lengthAt, type Path } from "./path";

const longestLabel = 48;
const mostLabels = 4;

/** Follows the claim's title. */
export function storyOf(path: Path, verdict: string, claim?: Claim) {
  const { lead, ending } = path;
  const length = lengthAt(path, lead);
  const where = lead > 0 ? `after ${count(length, "step")}` : "at the start";
  const is = path.compares ? `is ${verdict}, as a run of the ${path.right ? "right" : "left"} side shows` : `is ${verdict}`;
  const round = lengthAt(path, lastStop(path)) - length;
  if (lead < lastStop(path)) return `${is}: ${where}, ${count(round, "step")} can repeat for ever.`;
  if (path.loop > 0) return `${is}: ${where}, nothing more need happen.`;
  if (path.stays) return `${is}: ${where}, no step is possible, and the run stays there for ever.`;
  if (claim?.runs) return `${is} ${where}, whatever follows.`;
  if (path.compares) return `${is} ${where}.`;
  if (path.branches) {
    return `${is}. No single path shows that from ${length > 0 ? `step ${length}` : "the start"} on${claim?.playable ? "; its game does" : ""}.`;
  }
  const step = path.stops[lead]?.step;
  if (ending === "deadlock") return `${is}: a deadlock ${where}.`;
  if (ending === "moves") return `${is}, because of which moves are possible ${where}: ${offered(path)}.`;
  if (ending === "step" && step) {
    const label = shorten(step.label === "tau" && step.hidden ? `tau (${step.hidden})` : step.text, longestLabel);
    return `${is} ${where}: ${length > 1 ? "the last one" : "that step"}, ${label}, ${verdict === "true" ? "fulfils" : "breaks"} it.`;
  }
  return `${is}, which is settled ${where}.`;
}

function offered({ last }: Path) {
  const labels = [...new Set(last?.moves.map((move) => move.label))];
  if (labels.length === 0) return "none";
  const listed = labels.slice(0, mostLabels).map((label) => shorten(label, longestLabel));
  return labels.length > mostLabels || last?.more ? `${listed.join(", ")} and more` : listed.join(", ");
}
