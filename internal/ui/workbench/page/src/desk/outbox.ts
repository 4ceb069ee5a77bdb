// Drafts on their way to the server. They wait in the browser's storage, so that they outlive a reload and a server that has gone.

import type { Draft, DraftLabel, Setting, Slot, Stamp } from "../common/api";

/** A draft, with the stamp of the one that it was edited from. */
export type Parcel = Draft & { after?: Stamp };

const prefix = "ccscheck/1/draft/";

export const sameStamp = (a?: Stamp, b?: Stamp) => a?.writer === b?.writer && a?.time === b?.time;

function stored(key: string): Parcel | undefined {
  try {
    const parcel = JSON.parse(localStorage.getItem(key) ?? "");
    // The first release kept its drafts here for good, with no id and no stamp.
    return typeof parcel.text === "string" ? { id: parcel.name, stamp: { writer: location.host, time: 1 }, ...parcel } : undefined;
  } catch {
    return undefined;
  }
}

export class Outbox {
  /** Those that are not in the storage yet, or that it had no room for. */
  readonly unstored = new Map<string, Parcel>();

  constructor(private readonly setting: Setting) {}

  keyOf(label: Slot | DraftLabel) {
    const key = `${prefix}${label.origin}/${label.origin === "file" ? this.setting.path : label.id}`;
    return "dropped" in label && label.dropped ? `${key}\n${label.stamp.writer}\n${label.stamp.time}` : key;
  }

  get(label: Slot | DraftLabel) {
    return this.unstored.get(this.keyOf(label)) ?? stored(this.keyOf(label));
  }

  /** Those of a file that is not served wait until it is. */
  all() {
    const keys = new Set([...Object.keys(localStorage).filter((key) => key.startsWith(prefix)), ...this.unstored.keys()]);
    return [...keys].flatMap((key) => {
      const parcel = this.unstored.get(key) ?? stored(key);
      return parcel && this.keyOf(parcel) === key ? parcel : [];
    });
  }

  add(parcel: Parcel) {
    this.unstored.set(this.keyOf(parcel), parcel);
  }

  /** Writes to the storage what it has room for. */
  store() {
    for (const [key, parcel] of this.unstored) {
      try {
        localStorage.setItem(key, JSON.stringify(parcel));
        this.unstored.delete(key);
      } catch {
        // It stays here until the server takes it.
      }
    }
  }

  /** Forgets a parcel that has arrived, unless a later one has taken its place. */
  remove(parcel: Parcel) {
    if (!sameStamp(this.get(parcel)?.stamp, parcel.stamp)) return;
    this.unstored.delete(this.keyOf(parcel));
    localStorage.removeItem(this.keyOf(parcel));
  }
}
