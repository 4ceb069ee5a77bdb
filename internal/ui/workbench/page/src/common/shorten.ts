// Shortening texts that are too long for their place.

export function shorten(text: string, most: number) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Shortens some texts. Where that would make different ones alike, they keep their start, and the place where they differ. */
export function shortenApart(texts: string[], most: number) {
  const head = Math.floor(most / 3);
  const short = new Map<string, string>();
  for (const [start, rivals] of Map.groupBy(new Set(texts.toSorted()), (text) => shorten(text, most))) {
    for (const [i, text] of rivals.entries()) {
      const characters = [...text];
      const shared = (other = "") => {
        const others = [...other];
        return [...characters, ""].findIndex((character, at) => character !== others[at]);
      };
      const parting = Math.max(shared(rivals[i - 1]), shared(rivals[i + 1]));
      const from = Math.max(head, Math.min(parting - head, characters.length - (most - head - 1)));
      const apart = `${characters.slice(0, head).join("")}…${characters.slice(from).join("")}`;
      short.set(text, rivals.length > 1 ? shorten(apart, most) : start);
    }
  }
  return texts.map((text) => short.get(text) ?? text);
}
