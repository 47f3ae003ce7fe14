import type { Vec2 } from "tickwire";

interface Listener {
  /** Called as the pointer comes down and whenever it moves. Both are in the element's CSS pixels. */
  hold(at: Vec2, moved: Vec2): void;
  release?(): void;
}

/** Follows one mouse, pen or finger at a time, for as long as it is down. */
export function watchPointer(element: HTMLElement, listener: Listener): void {
  let last: PointerEvent | undefined;
  const follow = (event: PointerEvent) => {
    if (event.pointerId !== last?.pointerId) return;
    const moved = { x: event.clientX - last.clientX, y: event.clientY - last.clientY };
    last = event;
    listener.hold({ x: event.offsetX, y: event.offsetY }, moved);
  };

  element.addEventListener("pointerdown", (event) => {
    if (last || event.button !== 0) return;
    last = event;
    element.setPointerCapture(event.pointerId);
    follow(event);
  });
  element.addEventListener("pointermove", follow);
  element.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId !== last?.pointerId) return;
    last = undefined;
    listener.release?.();
  });
}
