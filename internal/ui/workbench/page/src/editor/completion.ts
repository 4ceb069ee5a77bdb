// The list of words that may stand at the cursor.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  closeCompletion,
  completionKeymap,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { call, type Offer } from "../common/api";
import { isLarge } from "../common/files";
import { type Assistant, description, questionAt, tell } from "./assist";
import { offsetOf } from "./ranges";

/** Among words that match equally well, locals come first and keywords last. */
const boosts: Record<string, number> = { parameter: 1, variable: 1, keyword: -1 };

function completionOf(offer: Offer): Completion {
  const saysMore = offer.comment !== "" || (offer.head !== "" && offer.head !== offer.text);
  return { label: offer.text, detail: offer.kind, boost: boosts[offer.kind], info: saysMore ? () => description(offer) : undefined };
}

/** Enter starts a line if the chosen word is typed in full already. */
function acceptIfNew(view: EditorView) {
  const { head } = view.state.selection.main;
  const label = selectedCompletion(view.state)?.label ?? "";
  if (view.state.sliceDoc(Math.max(head - label.length, 0), head) !== label) return acceptCompletion(view);
  closeCompletion(view);
  return false;
}

export function completion(assistant: Assistant) {
  const source = async (context: CompletionContext) => {
    // Each question carries the whole text, so a large one is completed only on request.
    const wanted = context.explicit || (!isLarge(context.state.doc.length) && context.matchBefore(/[A-Za-z_]\w*/));
    const question = wanted && questionAt(assistant, context.state, context.pos);
    if (!question) return null;
    const stop = new AbortController();
    context.addEventListener("abort", () => stop.abort());
    // Why there is no list is said only to a user who asked for one.
    const decline = (why: string) => {
      if (context.explicit && !context.aborted && context.view?.state.doc === context.state.doc) tell(context.view, context.pos, why);
      return null;
    };
    try {
      const { start, offers } = await call("complete", question, { signal: stop.signal, now: true });
      if (offers.length === 0) return decline("There is no word to offer here.");
      return { from: offsetOf(context.state.doc, start), options: offers.map(completionOf), validFor: /^\w*$/ };
    } catch (error) {
      return decline((error as Error).message);
    }
  };
  const keys = [
    ...completionKeymap.filter(({ key }) => key !== "Enter"),
    { key: "Enter", run: acceptIfNew },
    { key: "Tab", run: acceptIfNew },
  ];
  return [autocompletion({ override: [source], icons: false, defaultKeymap: false, interactionDelay: 0 }), Prec.highest(keymap.of(keys))];
}
