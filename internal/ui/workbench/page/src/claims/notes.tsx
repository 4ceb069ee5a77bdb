// What the evidence says in words. A long account shows its first lines, and offers the rest.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Outcome } from "../common/api";
import { breakable } from "../common/scene";

interface Note {
  text: string;
  /** The file:line:column of the part of the claim that it names. */
  position?: string;
}

export function notesOf({ reasons = [], difference, translated, notes, trace }: Outcome): Note[] {
  const others = (trace?.notes ?? notes ?? []).slice(reasons.length);
  if (difference && !translated) others.push(`Only the left side satisfies ${difference}`);
  return [...reasons, ...others.map((text) => ({ text }))];
}

export function Notes({ notes, onPoint }: { notes: Note[]; onPoint?: (position: string) => void }) {
  const box = useRef<HTMLElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [isCut, setCut] = useState(false);
  const text = notes.map((note) => note.text).join("\n");
  useLayoutEffect(() => {
    const element = box.current;
    if (!text || !element) return;
    const observer = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight + 2));
    observer.observe(element);
    return () => observer.disconnect();
  }, [text]);
  if (notes.length === 0) return null;
  return (
    <div class={isOpen ? "why open" : "why"}>
      <code ref={box}>
        {notes.map(({ text, position }, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a note is known by its place
          <p key={i}>
            {breakable(text)} {position && <Position position={position} onPoint={onPoint} />}
          </p>
        ))}
      </code>
      {(isCut || isOpen) && (
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Less" : "More…"}
        </button>
      )}
    </div>
  );
}

function Position({ position, onPoint }: { position: string; onPoint?: (position: string) => void }) {
  const short = `(${position.replace(/^.*[/\\]/, "")})`;
  if (!onPoint) return <span class="faint">{short}</span>;
  return (
    <button type="button" class="place" title="Mark it in the source" onClick={() => onPoint(position)}>
      {short}
    </button>
  );
}
