// A state with the names of its parameters, and marks on what a step changed. The server lays it out.

import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Scene, Span } from "./api";
import { count, Failure } from "./job";

function Marked({ text, mark }: Span) {
  if (mark === "changed") return <ins>{text}</ins>;
  if (mark === "gone") return <del>{text}</del>;
  return mark ? <span class="faint">{text}</span> : text;
}

/** Brief says that the rows that are left out are those that did not change. */
export function SceneView({ scene, brief }: { scene: Scene; brief?: boolean }) {
  return (
    <code class="scene">
      {scene.rows.map(({ name, parts }, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row is known by its place
        <Fragment key={row}>
          {name && (
            <span class="name faint" title={name}>
              {name}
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
export function FollowedScene({ scene }: { scene: Scene }) {
  const box = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the scene
  useLayoutEffect(() => {
    const [within, mark] = [box.current, box.current?.querySelector("ins, del")];
    if (!within || !mark) return;
    const [outer, inner] = [within.getBoundingClientRect(), mark.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) within.scrollTop += inner.top - outer.top - 20;
  }, [scene]);
  return (
    <div class="scroll" ref={box}>
      <SceneView scene={scene} />
    </div>
  );
}

/** Shows the scene that a function fetches. The last one stays until the next has come, so that nothing flickers. */
export function FetchedScene({ ask }: { ask: (signal: AbortSignal) => Promise<Scene> }) {
  const [answer, setAnswer] = useState<{ scene?: Scene; error?: string }>({});
  useEffect(() => {
    const asking = new AbortController();
    ask(asking.signal).then(
      (scene) => setAnswer({ scene }),
      (error: Error) => asking.signal.aborted || setAnswer({ error: error.message }),
    );
    return () => asking.abort();
  }, [ask]);
  return answer.scene ? <FollowedScene scene={answer.scene} /> : <Failure text={answer.error} />;
}
