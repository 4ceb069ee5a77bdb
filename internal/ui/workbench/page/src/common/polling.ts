// Looking at what can change outside the page.

import { useEffect, useRef } from "preact/hooks";

const every = 1000;

const clock = new EventTarget();
const tick = () => document.hidden || clock.dispatchEvent(new Event("tick"));
setInterval(tick, every);
addEventListener("focus", tick);
document.addEventListener("visibilitychange", tick);

/** Looks once a second while the page is visible, and when the user comes back. A look that fails is made again at the next tick. */
export function usePolling(look: () => Promise<unknown>) {
  const latest = useRef(look);
  latest.current = look;
  useEffect(() => {
    let busy = false;
    const onTick = async () => {
      if (busy) return;
      busy = true;
      await Promise.allSettled([latest.current()]);
      busy = false;
    };
    clock.addEventListener("tick", onTick);
    return () => clock.removeEventListener("tick", onTick);
  }, []);
}
