// A window that is too narrow for two panes side by side.

import { useEffect, useState } from "preact/hooks";

const narrowWindow = matchMedia("(width < 860px)");

export function useNarrow() {
  const [narrow, setNarrow] = useState(narrowWindow.matches);
  useEffect(() => {
    const follow = () => setNarrow(narrowWindow.matches);
    narrowWindow.addEventListener("change", follow);
    return () => narrowWindow.removeEventListener("change", follow);
  }, []);
  return narrow;
}
