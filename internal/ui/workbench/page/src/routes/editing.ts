// What the editor asks about a text. See editing.go.

import type { Model } from "./files";

export interface Point {
  line: number;
  column: number;
}

export interface Question extends Model, Point {
  file: string;
}

export interface Definition {
  kind: string;
  head: string;
  comment: string;
}

export interface Offer extends Definition {
  text: string;
}

export interface Meaning {
  name?: Definition & { start: Point; end: Point };
  definitions: (Point & { file: string })[];
}

export interface EditingCalls {
  format: [Model, Model];
  complete: [Question, { start: Point; offers: Offer[] }];
  meaning: [Question, Meaning];
}
