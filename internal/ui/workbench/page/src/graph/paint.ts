// The colours of a picture, on the page and in an exported file.

import { withOwnColours } from "../common/svg";
import { font, lineHeight, widthOf } from "./layout";

// An exported picture has no page around it, and takes the second colour of each pair.
export const style = `
.picture text { font: ${font}; text-anchor: middle; fill: var(--ink, #1c2330) }
.state rect { fill: var(--panel, #f3f5f8); stroke: var(--stroke, #6b7688); stroke-width: 1.2 }
.state text.aside { fill: var(--faint, #5d6878) }
.state.folded rect { fill: var(--paper, #fff); stroke-dasharray: 4 3 }
.state.initial rect { stroke-width: 2.6 }
.state.stuck rect { fill: var(--bad-wash, #fde8e8); stroke: var(--bad, #c02b2b) }
.state.stuck text.aside { fill: var(--bad, #c02b2b) }
.state.looping rect { stroke: var(--keyword, #8a34b5); stroke-width: 2.6 }
.state.faulty rect { stroke: var(--warning, #855a00); stroke-width: 3 }
.picture .state.selected rect { fill: var(--accent, #2563c9); stroke: var(--accent, #2563c9) }
.picture .state.selected.folded rect { stroke: var(--ink, #1c2330); stroke-width: 2 }
.picture .state.selected.looping rect { stroke: var(--keyword, #8a34b5) }
.picture .state.selected.stuck rect { fill: var(--bad, #c02b2b); stroke: var(--bad, #c02b2b) }
.picture .state.selected text { fill: var(--paper, #fff) }
.arrow { fill: none; stroke: var(--stroke, #6b7688); stroke-width: 1.2 }
.arrow.looping { stroke: var(--keyword, #8a34b5); stroke-width: 2.6 }
.arrow.taken { stroke: var(--accent, #2563c9); stroke-width: 2.6 }
.head { fill: var(--stroke, #6b7688); fill: context-stroke }
.caption rect, .sheet { fill: var(--paper, #fff) }
.caption.silent text { fill: var(--faint, #5d6878) }
.caption.looping text { fill: var(--keyword, #8a34b5) }
.caption.taken text { fill: var(--accent, #2563c9); font-weight: bold }`;

/** What a file says below its picture, if that has a state of the class. */
const legends = {
  folded: "A dashed state has moves that are not drawn.",
  looping: "The thick purple steps repeat for ever.",
};

/** Gives the markup of a whole picture at its own size, with nothing selected. */
export function exported(svg: SVGSVGElement) {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const element = (name: string, attributes: Record<string, string | number>, text = "") => {
    const made = document.createElementNS(svg.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
    made.textContent = text;
    return made;
  };
  const lines = Object.entries(legends).flatMap(([name, line]) => (svg.querySelector(`.state.${name}`) ? line : []));
  const drawn = svg.viewBox.baseVal;
  const [width, height] = [Math.max(drawn.width, widthOf(lines) + 2 * lineHeight), drawn.height + lines.length * 1.5 * lineHeight];
  const left = (drawn.width - width) / 2;
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  copy.setAttribute("viewBox", `${left} 0 ${width} ${height}`);
  copy.prepend(element("rect", { class: "sheet", x: left, width, height }));
  copy.append(...lines.map((line, i) => element("text", { x: drawn.width / 2, y: drawn.height + (1.5 * i + 0.7) * lineHeight }, line)));
  for (const sheet of copy.querySelectorAll("style")) sheet.textContent = withOwnColours(style);
  for (const marked of copy.querySelectorAll(".selected, .taken")) marked.classList.remove("selected", "taken");
  for (const state of copy.querySelectorAll(".state")) for (const name of ["role", "tabindex"]) state.removeAttribute(name);
  return new XMLSerializer().serializeToString(copy);
}
