/**
 * Runs inside the page before its own scripts, and notes in `globalThis.drawn` what each animation frame draws:
 * where each text stands, and how far the longest line reaches to the left. Both are in the canvas's own pixels.
 */
export function recordCanvas() {
  const frames = [];
  globalThis.drawn = frames;
  let frame;
  let pen = { x: 0, y: 0 };

  const requestFrame = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) =>
    requestFrame((timeMs) => {
      frame = { timeMs, labels: {}, longestLeftward: 0 };
      callback(timeMs);
      if (Object.keys(frame.labels).length > 0) frames.push(frame);
    });

  /** The method's x and y begin at argument number `first`. */
  function observe(method, first, note) {
    const original = CanvasRenderingContext2D.prototype[method];
    CanvasRenderingContext2D.prototype[method] = function (...args) {
      const { x, y } = this.getTransform().transformPoint({ x: args[first], y: args[first + 1] });
      note({ x, y }, ...args);
      original.apply(this, args);
    };
  }

  observe("fillText", 1, (point, text) => {
    frame.labels[text] = point;
  });
  observe("moveTo", 0, (point) => {
    pen = point;
  });
  observe("lineTo", 0, (point) => {
    frame.longestLeftward = Math.max(frame.longestLeftward, pen.x - point.x);
    pen = point;
  });
}
