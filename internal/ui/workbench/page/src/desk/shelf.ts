// The drafts and the dropped texts: those that the server keeps, under those that are still on their way to it.

import { call, type Draft, type DraftContent, type DraftLabel, type Setting, type Slot, type Stamp } from "../common/api";
import { largest, pauseFor } from "../common/files";
import { Outbox, type Parcel, sameStamp } from "./outbox";

/** Whether a text would outlive this tab. If the server does not have it, `failure` says why. */
export interface Keeping {
  kept: boolean;
  failure?: string;
}

const labelOf = ({ origin, id, stamp, dropped, gone }: DraftLabel): DraftLabel => ({ origin, id, stamp, dropped, gone });

const sizeOf = ({ text, base, files }: Parcel) =>
  Object.values(files ?? {}).reduce((size, file) => size + file.length, text.length + (base?.text.length ?? 0));

export class Shelf {
  private readonly outbox: Outbox;
  private labels = new Map<string, DraftLabel>();
  /** The stamp of each draft as this tab last showed or wrote it. */
  private readonly seen = new Map<string, Stamp | undefined>();
  private readonly failures = new Map<string, string>();
  private last: Stamp = { writer: crypto.randomUUID(), time: 0 };
  private timer?: number;
  private turn = Promise.resolve();

  constructor(
    setting: Setting,
    private readonly onChange: () => void,
  ) {
    this.outbox = new Outbox(setting);
  }

  /** Gives the newest first. */
  private list() {
    return [...this.labels.values()].sort((a, b) => b.stamp.time - a.stamp.time);
  }

  draftOf(slot: Slot) {
    return this.labels.get(this.outbox.keyOf(slot));
  }

  drafts() {
    return this.list().filter((label) => !label.dropped && !label.gone);
  }

  dropped() {
    return this.list().filter((label) => label.dropped);
  }

  keeping(label: Slot | DraftLabel): Keeping {
    const key = this.outbox.keyOf(label);
    return { kept: !this.outbox.unstored.has(key), failure: this.failures.get(key) };
  }

  /** Stores what waits, and tells whether the tab can then be closed with no loss. */
  secure() {
    this.outbox.store();
    return [...this.outbox.unstored.values()].every((parcel) => parcel.gone);
  }

  /** Tells what has become of a model's draft since this tab saw it. It is lost if the server's folder has been emptied. */
  fate(slot: Slot) {
    const key = this.outbox.keyOf(slot);
    const stamp = this.labels.get(key)?.stamp;
    return sameStamp(stamp, this.seen.get(key)) ? "same" : stamp ? "changed" : "lost";
  }

  /** Gives the label under which the draft that this tab saw was dropped, if it was. */
  replaced(slot: Slot) {
    return this.dropped().find((label) => sameStamp(label.stamp, this.seen.get(this.outbox.keyOf(slot))));
  }

  async get(label: Slot | DraftLabel): Promise<Draft | undefined> {
    return this.outbox.get(label) ?? (await call("draft", "stamp" in label ? label : { origin: label.origin, id: label.id })).draft;
  }

  /** Notes that the editor's text comes from a draft with this stamp. */
  see(slot: Slot, stamp?: Stamp) {
    this.seen.set(this.outbox.keyOf(slot), stamp);
  }

  /** Keeps a text as the draft of its model, or with `gone` says that the model needs none. */
  put(work: Slot & DraftContent, gone: boolean) {
    const key = this.outbox.keyOf(work);
    const known = this.labels.get(key);
    if (gone && (!known || known.gone)) return this.see(work, known?.stamp);
    const [waiting, seen] = [this.outbox.get(work), this.seen.get(key)];
    const after = waiting && sameStamp(waiting.stamp, seen) ? waiting.after : seen;
    this.see(work, this.post(work, { gone, after }).stamp);
  }

  /** Keeps a text that is about to be replaced. Gives its label, or nothing if there is no room for it anywhere. */
  async drop(work: Slot & DraftContent, why: string) {
    const parcel = this.post(work, { dropped: why });
    const sent = this.flush();
    if (!this.keeping(parcel).kept) await sent;
    if (this.keeping(parcel).kept) return labelOf(parcel);
    this.outbox.remove(parcel);
    this.labels.delete(this.outbox.keyOf(parcel));
    return undefined;
  }

  private post({ origin, id, name, text, base, files }: Slot & DraftContent, more: Partial<Parcel>) {
    this.last = { writer: this.last.writer, time: Math.max(Date.now(), this.last.time + 1) };
    const parcel = { origin, id, name, text, base, files, stamp: this.last, ...more };
    const key = this.outbox.keyOf(parcel);
    const pause = pauseFor(sizeOf(parcel));
    // A text that waits for a pause has not failed yet.
    if (pause > 0 && this.keeping(parcel).kept) this.failures.delete(key);
    this.outbox.add(parcel);
    this.labels.set(key, labelOf(parcel));
    clearTimeout(this.timer);
    if (pause > 0) this.timer = setTimeout(() => this.flush(), pause);
    else this.flush();
    this.onChange();
    return parcel;
  }

  private flush() {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.outbox.store();
    this.onChange();
    this.turn = this.turn.then(() => this.send());
    return this.turn;
  }

  private async send() {
    if (this.timer !== undefined) return;
    for (const parcel of this.outbox.all()) {
      const key = this.outbox.keyOf(parcel);
      const before = JSON.stringify(this.keeping(parcel));
      try {
        if (sizeOf(parcel) > largest) throw new Error("It is larger than the limit of 24 MiB.");
        await call("keep", parcel, { now: true });
        this.outbox.remove(parcel);
        this.failures.delete(key);
      } catch (failure) {
        this.failures.set(key, (failure as Error).message);
      }
      if (JSON.stringify(this.keeping(parcel)) !== before) this.onChange();
    }
  }

  /** Sends what waits, and learns what other tabs have done. */
  sync() {
    const learn = async () => {
      await this.send();
      const before = JSON.stringify(this.list());
      const known = await call("drafts", {}, { now: true }).catch(() => this.list());
      this.labels = new Map([...known, ...this.outbox.all()].map((label) => [this.outbox.keyOf(label), labelOf(label)]));
      if (JSON.stringify(this.list()) !== before) this.onChange();
    };
    this.turn = this.turn.then(learn);
    return this.turn;
  }
}
