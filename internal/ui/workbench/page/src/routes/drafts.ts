// Unsaved and dropped texts. See drafts.go and difference.go.

import type { Revision } from "./files";

/** Where a model is from: the served file, the built-in examples, or nowhere but the drafts. */
export type Origin = "file" | "example" | "draft";

/** Names a model. The id of one that is from nowhere is its name, with a number if that was taken. */
export interface Slot {
  origin: Origin;
  id: string;
}

export interface Stamp {
  writer: string;
  time: number;
}

export interface DraftLabel extends Slot {
  stamp: Stamp;
  dropped?: string;
  gone?: boolean;
}

export interface DraftContent {
  name: string;
  text: string;
  /** What the text was edited from. A model from nowhere has none. */
  base?: Revision;
  files?: Record<string, string>;
}

export type Draft = DraftLabel & DraftContent;

export interface DiffLine {
  old: number;
  new: number;
  text: string;
}

export interface DraftsCalls {
  drafts: [object, DraftLabel[]];
  draft: [Slot | DraftLabel, { draft?: Draft }];
  keep: [Draft & { after?: Stamp }, object];
  difference: [{ old: string; new: string }, DiffLine[][]];
}
