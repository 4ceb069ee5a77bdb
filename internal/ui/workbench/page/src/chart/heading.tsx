// The names of a chart's lanes. Names that would overlap go on a few lines, which are tiers. If those are too few, they stand upright.

import { clamp } from "./arrows";
import { cellsOf, cellWidth } from "./cells";

// Sizes in pixels.
const tierHeight = 16;
const widestName = 32 * cellWidth;
const tallestName = 130;
const uprightWidth = 14;

const mostTiers = 3;

interface Place {
  left: number;
  width: number;
  tier: number;
}

export interface Heading {
  /** The width of each lane. */
  lane: number;
  upright: boolean;
  /** One in so many lanes has room for its name. */
  stride: number;
  height: number;
  places: Place[];
}

const widthOf = (name: string) => (cellsOf(name) + 1) * cellWidth;
const widestOf = (names: string[]) => names.reduce((most, name) => clamp(widthOf(name), most, widestName), 0);

/** Puts each name above its lane, on the first tier that has room. */
function inTiers(names: string[], lane: number): Heading | undefined {
  const ends: number[] = [];
  const places: Place[] = [];
  const whole = names.length * lane;
  for (const [index, name] of names.entries()) {
    const width = Math.min(widthOf(name), Math.max(widestName, lane), whole);
    const left = clamp((index + 0.5) * lane - width / 2, 0, whole - width);
    const tier = [...ends, 0].findIndex((end) => end <= left + 0.5);
    if (tier >= mostTiers) return undefined;
    ends[tier] = left + width;
    places.push({ left, width, tier });
  }
  return { lane, upright: false, stride: 1, height: Math.max(1, ends.length) * tierHeight + 10, places };
}

/** Fitted is the width at which all lanes are in view. Unless the user has chosen one, they have it if their names can lie flat. */
export function headingFor(names: string[], fitted: number, chosen?: number): Heading {
  const lane = Math.max(fitted, chosen ?? 0);
  const flat = inTiers(names, lane);
  if (flat) return flat;
  if (chosen === undefined) return headingFor(names, fitted, Math.max(widestOf(names) / 2, uprightWidth));
  const places = names.map((_, index) => {
    const left = clamp((index + 0.5) * lane - uprightWidth / 2, 0, names.length * lane - uprightWidth);
    return { left, width: uprightWidth, tier: 0 };
  });
  return { lane, upright: true, stride: Math.ceil(uprightWidth / lane), height: Math.min(widestOf(names) + 4, tallestName), places };
}

interface Props {
  heading: Heading;
  index: number;
  name?: string;
  whole?: string;
  /** Whether the lane takes part in the current row. */
  active: boolean;
}

/** A lane's name, with a stem down to its line. */
export function LaneName({ heading: { lane, places, stride }, index, name, whole, active }: Props) {
  if (index % stride !== Math.floor(stride / 2)) return null;
  const { left = 0, width = 0, tier = 0 } = places[index] ?? {};
  const style = {
    "--middle": `${(index + 0.5) * lane}px`,
    "--left": `${left}px`,
    "--width": `${width}px`,
    "--top": `${5 + tier * tierHeight}px`,
  };
  return (
    <span class={active ? "lane-name active" : "lane-name"} style={style}>
      <span title={whole}>{name}</span>
    </span>
  );
}
