// The lines of a picture's arrows. States and labels lie in bands, one below another. A line goes straight across
// each band and bends only between them, so it never passes behind a state.

import type { Point } from "@dagrejs/dagre";
import type { Box } from "./layout";

/** An arrow between two different states, with a point in each band between them. */
export interface Course {
  from: Box;
  to: Box;
  points: Point[];
}

/** How far an arrow runs straight at each end, how near a corner it may meet a state, and how far apart two need to. */
const [headRoom, cornerRoom, portGap] = [8, 8, 30];

/** Spreads the arrows that meet the top or the bottom of a state along it, so that each has an end of its own. Gives the x of both ends. */
function portsOf(courses: Course[]) {
  const ports = new Map(courses.map((course) => [course, [0, 0]]));
  const ends = courses.flatMap((course) => [
    { course, end: 0, box: course.from, next: course.points[0] ?? course.to },
    { course, end: 1, box: course.to, next: course.points.at(-1) ?? course.from },
  ]);
  for (const side of Map.groupBy(ends, ({ box, next }) => `${box.number} ${next.y > box.y}`).values()) {
    for (const [i, { course, end, box }] of side.toSorted((a, b) => a.next.x - b.next.x).entries()) {
      const gap = Math.min(portGap, (box.width - 2 * cornerRoom) / (side.length - 1));
      ports.get(course)?.splice(end, 1, box.x + gap * (i - (side.length - 1) / 2));
    }
  }
  return ports;
}

/** Gives the path of each course. Bands has the height of each, by its middle. */
export function pathsOf(courses: Course[], bands: Map<number, number>) {
  return new Map([...portsOf(courses)].map(([course, ports]) => [course, pathOf(course, ports, bands)]));
}

function pathOf({ from, to, points }: Course, [start = 0, end = 0]: number[], bands: Map<number, number>) {
  const sign = Math.sign(to.y - from.y);
  const edgeOf = ({ y }: Point, side: number) => y + (side * sign * (bands.get(y) ?? 0)) / 2;
  const runs = [
    { x: start, enters: from.y + (sign * from.height) / 2, leaves: edgeOf(from, 1) + sign * headRoom },
    ...points.map((point) => ({ x: point.x, enters: edgeOf(point, -1), leaves: edgeOf(point, 1) })),
    { x: end, enters: edgeOf(to, -1) - sign * headRoom, leaves: to.y - (sign * to.height) / 2 },
  ];
  const at = (x: number, y: number) => `${x.toFixed(1)},${y.toFixed(1)}`;
  return runs
    .map(({ x, enters, leaves }, i) => {
      const last = runs[i - 1];
      const middle = (enters + (last?.leaves ?? 0)) / 2;
      return `${last ? `C${at(last.x, middle)} ${at(x, middle)} ` : "M"}${at(x, enters)}L${at(x, leaves)}`;
    })
    .join("");
}

/** A loop, with its label, goes in the room that the layout leaves to the right of a state. Gives also where the label starts. */
export function loopOf({ x, y, width }: Box) {
  const side = x + width / 2;
  return { path: `M${side},${y - 6}c26,-8 26,16 5,12.5l-5,-0.5`, labelLeft: side + 23 };
}
