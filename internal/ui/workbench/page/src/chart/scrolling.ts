// A box that scrolls over any height, though a browser lays out only some millions of pixels.
//
// The box holds a track, which is as high as the content or else as high as is safe. The offset is how far down the content is.
// Over a shortened track the scroll bar moves the content in proportion, while the wheel and the keys still move it pixel by pixel.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

const tallest = 8_000_000;

export function useScrolling(content: number) {
  const box = useRef<HTMLDivElement>(null);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  const [place, setPlace] = useState({ offset: 0, top: 0, left: 0 });
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => element.clientWidth > 0 && setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  const track = Math.min(content, tallest);
  const furthest = Math.max(0, content - height);
  const scale = content > track ? furthest / (track - height) : 1;
  const offset = Math.min(place.offset, furthest);

  const scrollTo = (wanted: number, left: number) => {
    if (!box.current) return;
    const next = Math.min(Math.max(wanted, 0), furthest);
    box.current.scrollTo(left, next / scale);
    setPlace({ offset: next, top: box.current.scrollTop, left: box.current.scrollLeft });
  };
  const onScroll = () => {
    const { scrollTop: top = 0, scrollLeft: left = 0 } = box.current ?? {};
    setPlace((last) => ({ offset: top === last.top ? last.offset : top * scale, top, left }));
  };
  const onWheel = (event: WheelEvent) => {
    if (scale === 1 || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    scrollTo(offset + event.deltaY, place.left + event.deltaX);
  };
  /** A box that is hidden keeps its last size, but cannot be scrolled. */
  const isShown = () => height > 0 && Boolean(box.current?.clientWidth);
  /** What to add to a place in the content, for its place on the track. */
  const shift = scale === 1 ? 0 : place.top - offset;
  return { box: { ref: box, onScroll, onWheel }, width, height, track, offset, left: place.left, shift, isShown, scrollTo };
}
