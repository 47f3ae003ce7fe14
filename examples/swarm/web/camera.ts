import type { Vec2 } from "tickwire";

/** In metres a second. */
const cruisingSpeed = 35;
const topSpeed = 160;
/** The time constant with which the velocity follows its target. */
const inertiaSeconds = 0.2;
const approachSeconds = 0.8;

function limit({ x, y }: Vec2, length: number): Vec2 {
  const scale = Math.min(1, length / (Math.hypot(x, y) || 1));
  return { x: x * scale, y: y * scale };
}

/** Flies by thrust, to a destination, or by being dragged, and coasts to a halt. Lengths are in metres. */
export class Camera {
  readonly place = { x: 0, y: 0 };
  #velocity = { x: 0, y: 0 };
  #thrust = { x: 0, y: 0 };
  #destination: Vec2 | undefined;
  /** While the camera is held, how far it has been dragged since the last frame. */
  #dragged: Vec2 | undefined;

  thrust(direction: Vec2): void {
    this.#thrust = limit(direction, 1);
    this.#destination = undefined;
  }

  flyTo(destination: Vec2): void {
    this.#destination = destination;
  }

  drag(by: Vec2): void {
    this.#dragged = { x: (this.#dragged?.x ?? 0) + by.x, y: (this.#dragged?.y ?? 0) + by.y };
    this.#destination = undefined;
  }

  release(): void {
    if (this.#dragged) this.#move(this.#dragged);
    this.#dragged = undefined;
  }

  /** The camera stays within `reach` of the origin on both axes. */
  advance(seconds: number, reach: number): void {
    if (seconds <= 0) return;
    const wanted = limit(this.#wantedVelocity(seconds), topSpeed);
    const share = 1 - Math.exp(-seconds / inertiaSeconds);
    const velocity = this.#velocity;
    velocity.x += share * (wanted.x - velocity.x);
    velocity.y += share * (wanted.y - velocity.y);

    this.#move(this.#dragged ?? { x: velocity.x * seconds, y: velocity.y * seconds });
    this.#dragged &&= { x: 0, y: 0 };
    this.place.x = Math.min(Math.max(this.place.x, -reach), reach);
    this.place.y = Math.min(Math.max(this.place.y, -reach), reach);
  }

  #move(by: Vec2): void {
    this.place.x += by.x;
    this.place.y += by.y;
  }

  #wantedVelocity(seconds: number): Vec2 {
    if (this.#dragged) return { x: this.#dragged.x / seconds, y: this.#dragged.y / seconds };
    if (!this.#destination) return { x: this.#thrust.x * cruisingSpeed, y: this.#thrust.y * cruisingSpeed };
    const { x, y } = this.#destination;
    return { x: (x - this.place.x) / approachSeconds, y: (y - this.place.y) / approachSeconds };
  }
}
