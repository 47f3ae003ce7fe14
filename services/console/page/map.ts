import type { Kind } from "./protocol.js";

const palette = ["#5eead4", "#c084fc", "#fbbf24", "#fb7185", "#60a5fa", "#86efac", "#f9a8d4", "#fdba74"];
/** About the time between two states. */
const easeMs = 110;
const marginPx = 36;
/** Above this many of a kind, its entities are plain dots. */
const few = 64;
/** A smaller box is drawn as a dot. */
const leastBoxPx = 6;

export function colorOf(kindIndex: number): string {
  return palette[kindIndex % palette.length] as string;
}

interface Place {
  x: number;
  y: number;
}

interface Marker {
  id: number;
  from: Place;
  to: Place;
  heading: number | null;
  label: string;
  /** In the game's units, around the position. Zero for an entity that is drawn as a dot. */
  size: Place;
}

interface Bounds {
  min: Place;
  max: Place;
}

function between(from: Place, to: Place, t: number): Place {
  return { x: from.x + (to.x - from.x) * t, y: from.y + (to.y - from.y) * t };
}

/** Holds all the places. It shrinks only slowly from `before`, so that the picture stays steady. */
function boundsOf(places: Place[], before: Bounds | undefined): Bounds | undefined {
  if (places.length === 0) return before;
  const around = (all: Place[]) => {
    const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
    return {
      min: { x: Math.min(...xs), y: Math.min(...ys) },
      max: { x: Math.max(...xs), y: Math.max(...ys) },
    };
  };
  const now = around(places);
  if (!before) return now;
  return around([now.min, now.max, between(before.min, now.min, 0.005), between(before.max, now.max, 0.005)]);
}

/** Draws any game's entities from above, with y downward as on a canvas. It draws only while it is on screen, and the room changes. */
export class EntityMap {
  /** By kind. */
  #layers: Marker[][] = [];
  #bounds: Bounds | undefined;
  #shownAtMs = 0;
  #highlighted: number | undefined;
  #isScheduled = false;
  #isOnScreen = true;

  constructor(private readonly canvas: HTMLCanvasElement) {
    new ResizeObserver(() => this.#schedule()).observe(canvas);
    new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)?.isIntersecting ?? true;
      this.#schedule();
    }).observe(canvas);
  }

  clear(): void {
    this.#bounds = undefined;
    this.show([]);
  }

  highlight(id: number | undefined): void {
    this.#highlighted = id;
    this.#schedule();
  }

  show(kinds: Kind[]): void {
    const t = this.#progress();
    const drawn = new Map(this.#layers.flat().map(({ id, from, to }) => [id, between(from, to, t)]));
    this.#layers = kinds.map(({ points }) =>
      points.map(([id, x, y, heading, label, width = 0, height = 0]) => ({
        id,
        from: drawn.get(id) ?? { x, y },
        to: { x, y },
        heading,
        label,
        size: { x: width, y: height },
      })),
    );
    this.#bounds = boundsOf(
      this.#layers.flat().map(({ to }) => to),
      this.#bounds,
    );
    this.#shownAtMs = performance.now();
    this.#schedule();
  }

  #progress(): number {
    return Math.min(1, (performance.now() - this.#shownAtMs) / easeMs);
  }

  #schedule(): void {
    if (this.#isScheduled || !this.#isOnScreen) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      this.#isScheduled = false;
      const t = this.#progress();
      this.#draw(t);
      if (t < 1) this.#schedule();
    });
  }

  #draw(t: number): void {
    const { canvas } = this;
    const size = { x: canvas.clientWidth, y: canvas.clientHeight };
    const [width, height] = [Math.round(size.x * devicePixelRatio), Math.round(size.y * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    if (!context || size.x <= 2 * marginPx) return;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, size.x, size.y);
    context.font = "11px system-ui, sans-serif";
    if (!this.#bounds) {
      Object.assign(context, { fillStyle: "#8f9dbb", textAlign: "center" });
      context.fillText("No entity has a position.", size.x / 2, size.y / 2);
      return;
    }

    const { min, max } = this.#bounds;
    const fit = Math.min(
      (size.x - 2 * marginPx) / (max.x - min.x),
      (size.y - 2 * marginPx) / (max.y - min.y),
    );
    const scale = Number.isFinite(fit) ? fit : 40;
    const centre = between(min, max, 0.5);
    const origin = { x: size.x / 2 - centre.x * scale, y: size.y / 2 - centre.y * scale };
    drawGrid(context, size, origin, scale);
    // The first kinds are usually the players, and go on top.
    for (const [index, layer] of [...this.#layers.entries()].reverse()) {
      for (const marker of layer) {
        const { x, y } = between(marker.from, marker.to, t);
        const at = { x: origin.x + x * scale, y: origin.y + y * scale };
        const box = { x: marker.size.x * scale, y: marker.size.y * scale };
        if (Math.max(box.x, box.y) >= leastBoxPx) drawBox(context, at, box, colorOf(index));
        else drawDot(context, marker, at, colorOf(index), layer.length <= few);
        Object.assign(context, { fillStyle: "#e4eaf6", textAlign: "center" });
        if (marker.label) context.fillText(marker.label, at.x, at.y - 16);
        if (marker.id !== this.#highlighted) continue;
        Object.assign(context, { strokeStyle: "#fff", lineWidth: 2 }).stroke(circle(at, 14));
      }
    }
  }
}

function circle({ x, y }: Place, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

function drawGrid(context: CanvasRenderingContext2D, size: Place, origin: Place, scale: number): void {
  const decade = 10 ** Math.floor(Math.log10(60 / scale));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade * scale >= 60) ?? 10);
  const lines = (offset: number, length: number) =>
    Array.from({ length: Math.ceil(length / (step * scale)) }, (_, index) => {
      const value = (Math.ceil(-offset / scale / step) + index) * step;
      return { at: Math.round(offset + value * scale), text: `${Number(value.toPrecision(8))}` };
    });
  context.textAlign = "left";
  for (const { at, text } of lines(origin.x, size.x)) {
    Object.assign(context, { fillStyle: "#1c2744" }).fillRect(at, 0, 1, size.y);
    Object.assign(context, { fillStyle: "#66759a" }).fillText(text, at + 4, size.y - 6);
  }
  for (const { at, text } of lines(origin.y, size.y)) {
    Object.assign(context, { fillStyle: "#1c2744" }).fillRect(0, at, size.x, 1);
    if (at < size.y - 16) Object.assign(context, { fillStyle: "#66759a" }).fillText(text, 6, at - 4);
  }
}

function drawBox(context: CanvasRenderingContext2D, at: Place, size: Place, color: string): void {
  const box = new Path2D();
  box.roundRect(at.x - size.x / 2, at.y - size.y / 2, size.x, size.y, 3);
  Object.assign(context, { fillStyle: `${color}26` }).fill(box);
  Object.assign(context, { strokeStyle: `${color}99`, lineWidth: 1 }).stroke(box);
}

function drawDot(
  context: CanvasRenderingContext2D,
  marker: Marker,
  at: Place,
  color: string,
  isLarge: boolean,
): void {
  context.fillStyle = color;
  if (!isLarge) {
    context.fillRect(at.x - 1.5, at.y - 1.5, 3, 3);
    return;
  }
  context.fill(circle(at, 5));
  if (marker.heading !== null) {
    context.beginPath();
    context.moveTo(at.x + 14 * Math.cos(marker.heading), at.y + 14 * Math.sin(marker.heading));
    context.arc(at.x, at.y, 7, marker.heading - 0.6, marker.heading + 0.6);
    context.fill();
  }
  Object.assign(context, { fillStyle: `${color}26` }).fill(circle(at, 11));
}
