import type { Vec2 } from "tickwire";

/** A part of the world, in metres, with y down. */
export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Maps metres to CSS pixels so that an area is centred on the screen, as large as fits within a margin. */
export class View {
  readonly pixelsPerMetre: number;
  /** Where the world's (0, 0) is on the screen. */
  readonly #origin: Vec2;

  constructor(
    area: Area,
    readonly screen: Vec2,
    marginPx: number,
  ) {
    const fit = (pixels: number, metres: number) => Math.max(pixels - 2 * marginPx, pixels / 2, 1) / metres;
    this.pixelsPerMetre = Math.min(
      fit(screen.x, area.right - area.left),
      fit(screen.y, area.bottom - area.top),
    );
    this.#origin = {
      x: (screen.x - (area.left + area.right) * this.pixelsPerMetre) / 2,
      y: (screen.y - (area.top + area.bottom) * this.pixelsPerMetre) / 2,
    };
  }

  toScreen({ x, y }: Vec2): Vec2 {
    return { x: this.#origin.x + x * this.pixelsPerMetre, y: this.#origin.y + y * this.pixelsPerMetre };
  }

  toWorld({ x, y }: Vec2): Vec2 {
    return { x: (x - this.#origin.x) / this.pixelsPerMetre, y: (y - this.#origin.y) / this.pixelsPerMetre };
  }

  /** Runs `draw` with the context in metres instead of pixels. */
  inWorld(context: CanvasRenderingContext2D, draw: () => void): void {
    context.save();
    context.translate(this.#origin.x, this.#origin.y);
    context.scale(this.pixelsPerMetre, this.pixelsPerMetre);
    draw();
    context.restore();
  }
}
