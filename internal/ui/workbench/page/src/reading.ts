// A reading is all that a verdict depends on. Whatever the page works out is tagged with one, and is shown as current only beside it.

import { useEffect, useRef, useState } from "preact/hooks";
import { call, type Model, type Outline, type Watch } from "./api";
import { useJob } from "./job";

/** A text as the server has read it. */
export interface Reading extends Outline {
  model: Model;
  valid: boolean;
}

/** Whether a verdict about one reading holds of the other. */
export function same(a: Reading, b: Reading) {
  return a.model.name === b.model.name && a.model.text === b.model.text && a.imported === b.imported;
}

const typingPause = 200;

/** Reads the text soon after each change, and when the window gets the focus back, since an import may have changed. */
export function useReading({ name, text }: Model) {
  const [reading, setReading] = useState<Reading>();
  const { run, error } = useJob();
  const isNew = reading?.model.name !== name;
  const latest = useRef(text);
  latest.current = text;
  const reread = async (watch: Watch): Promise<Reading> => {
    const outline = await call("outline", { name, text }, watch);
    const next = { ...outline, model: { name, text, imported: outline.imported }, valid: outline.problems.every((p) => p.warning) };
    if (latest.current === text) setReading((last) => (last?.valid && next.valid && same(last, next) ? last : next));
    return next;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: isNew only shortens the wait, and reread follows the text
  useEffect(() => {
    const read = () =>
      run(async (watch) => {
        await reread(watch);
      });
    const timer = setTimeout(read, isNew ? 0 : typingPause);
    addEventListener("focus", read);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", read);
    };
  }, [name, text, run]);
  const current = !isNew && reading?.model.text === text;
  /** Whether what was worked out for a reading is about the text in the editor. */
  const isCurrent = (other: Reading) => current && same(other, reading);
  return { reading: isNew ? undefined : reading, current, isCurrent, reread, error };
}
