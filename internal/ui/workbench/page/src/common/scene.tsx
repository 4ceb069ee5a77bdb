// A state with the names of its parameters, and marks on what a step changed. The server lays it out.

import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Scene, Span } from "./api";
import { count, Failure } from "./job";

/** A line may break after the comma that follows an item, but not inside a short one such as vote(1,2). */
const afterItem = /(?<=^,|[)\]}],|[^([{]{10},)/;

// biome-ignore lint/correctness/useJsxKeyInIterable: the breaks have no state
export const breakable = (text: string) => text.split(afterItem).flatMap((item) => (item.endsWith(",") ? [item, <wbr />] : [item]));

function Marked({ text, mark }: Span) {
  const items = breakable(text);
  if (mark === "changed") return <ins>{items}</ins>;
  if (mark === "gone") return <del>{items}</del>;
  return mark ? <span class="faint">{items}</span> : items;
}

const isCut = ({ rows, more }: Scene) => Boolean(more) || rows.some((row) => row.parts.flat().some(({ text }) => text.includes("…")));

/** Brief says that the rows that are left out are those that did not change. */
export function SceneView({ scene, brief }: { scene: Scene; brief?: boolean }) {
  return (
    <code class="scene">
      {scene.rows.map(({ name, brief: briefName, parts }, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row is known by its place
        <Fragment key={row}>
          {name && (
            <span class="name faint" title={name}>
              {briefName ?? name}
            </span>
          )}
          <span class={name ? "parts" : "parts alone"}>
            {parts.flatMap((part, i) => [
              i > 0 && " ",
              // biome-ignore lint/suspicious/noArrayIndexKey: so is a part
              <span key={i} class={parts.length > 1 ? "part" : ""}>
                {part.map(Marked)}
              </span>,
            ])}
          </span>
        </Fragment>
      ))}
      {scene.more && <span class="alone faint">{brief ? `${count(scene.more, "other")} as before` : `and ${scene.more} more`}</span>}
    </code>
  );
}

/** A scene in a box that scrolls, which is kept at its first mark. */
export function FollowedScene({ scene, outdated, children }: { scene: Scene; outdated?: boolean; children?: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the scene
  useLayoutEffect(() => {
    const [within, mark] = [box.current, box.current?.querySelector("ins, del")];
    if (!within || !mark) return;
    const [outer, inner] = [within.getBoundingClientRect(), mark.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) within.scrollTop += inner.top - outer.top - 20;
  }, [scene]);
  return (
    <div class={outdated ? "scroll outdated" : "scroll"} ref={box}>
      <SceneView scene={scene} />
      {children}
    </div>
  );
}

/** Fetches a scene. With all, that has the components and the items that are otherwise left out. */
type Ask = (signal: AbortSignal, all: boolean) => Promise<Scene>;

/** Shows the scene that a function fetches. The last one stays for a moment if the next has not come, so that nothing flickers. */
export function FetchedScene({ ask }: { ask: Ask }) {
  const [{ asked, scene, error }, setAnswer] = useState<{ asked?: Ask; scene?: Scene; error?: string }>({});
  const [all, setAll] = useState(false);
  useEffect(() => {
    const asking = new AbortController();
    ask(asking.signal, all).then(
      (scene) => setAnswer({ asked: ask, scene }),
      (error: Error) => asking.signal.aborted || setAnswer({ asked: ask, error: error.message }),
    );
    return () => asking.abort();
  }, [ask, all]);
  if (!scene) return <Failure text={error} />;
  return (
    <FollowedScene scene={scene} outdated={asked !== ask}>
      {(all || isCut(scene)) && (
        <button type="button" class="small" onClick={() => setAll(!all)}>
          {all ? "Show less" : "Show all"}
        </button>
      )}
    </FollowedScene>
  );
}
