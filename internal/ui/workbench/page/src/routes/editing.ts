// What the editor asks about a text. See editing.go.

import type { Model } from "./files";

export interface EditingCalls {
  format: [Model, Model];
}
