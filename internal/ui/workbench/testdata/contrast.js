// Lists each text on show whose contrast with what lies under it is below 4.5:1, as WCAG 2 defines it.
(() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  function opacityOf(element) {
    return element ? getComputedStyle(element).opacity * opacityOf(element.parentElement) : 1;
  }

  /** Paints a colour over those before it, and gives the luminance of the result. */
  function paint(element, colour) {
    canvas.fillStyle = "transparent"; // it stays if the colour is "none"
    canvas.fillStyle = colour;
    canvas.globalAlpha = opacityOf(element) * getComputedStyle(element).fillOpacity;
    canvas.fillRect(0, 0, 1, 1);
    const linear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => linear(v / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  /** Gives nothing for a text that is scrolled away or covered. */
  function contrastOf(element, box) {
    const stack = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (!stack.includes(element)) return undefined;
    let ground;
    for (const layer of stack.slice(stack.indexOf(element)).reverse()) {
      ground = paint(layer, getComputedStyle(layer)[layer instanceof SVGGeometryElement ? "fill" : "backgroundColor"]);
    }
    const ink = paint(element, getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"]);
    return (Math.max(ink, ground) + 0.05) / (Math.min(ink, ground) + 0.05);
  }

  function* texts() {
    for (const element of document.body.querySelectorAll("*")) {
      if (element.matches("select, input:not([type=range], [type=checkbox], [type=file])")) {
        yield [element, element.getBoundingClientRect(), element.value];
      }
      for (const node of element.childNodes) {
        if (!(node instanceof Text) || !node.data.trim()) continue;
        const range = new Range();
        range.selectNode(node);
        for (const box of range.getClientRects()) yield [element, box, node.data];
      }
    }
  }

  const reachable = document.head.appendChild(document.createElement("style"));
  reachable.textContent = "* { pointer-events: auto !important; animation: none !important; transition: none !important }";
  const faults = new Set();
  for (const scheme of ["light", "dark"]) {
    document.documentElement.style.colorScheme = scheme;
    for (const [element, box, text] of texts()) {
      const contrast = contrastOf(element, box);
      if (contrast < 4.5) faults.add(`${scheme}: "${text}" in ${element.cloneNode().outerHTML} has ${contrast.toFixed(2)}:1`);
    }
  }
  document.documentElement.style.colorScheme = "";
  reachable.remove();
  return [...faults];
})();
