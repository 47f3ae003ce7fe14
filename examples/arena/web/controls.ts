import type { Client } from "tickwire";
import { watchKeyboard } from "../../web/keyboard.js";
import { watchStick } from "../../web/stick.js";
import type { View } from "../../web/view.js";
import type { Arena } from "./game.js";
import { along, headingToNearestRival } from "./geometry.js";
import { Mouse } from "./mouse.js";
import type { World } from "./world.js";

const zero = { x: 0, y: 0 };
/** A stick gives a direction, but the game wants a point: one this many metres away. */
const stickAimDistance = 20;

/** Turns keys, the mouse and two thumbsticks into the player's input. */
export class Controls {
  readonly #client: Client<Arena>;
  readonly #mouse: Mouse;
  #stickHeading = 0;
  #isStickHeld = false;
  #isFiring = false;
  #sight: { view: View; world: World } | undefined;

  constructor(client: Client<Arena>, canvas: HTMLCanvasElement) {
    this.#client = client;
    this.#mouse = new Mouse(canvas, (held) => this.#setTrigger(held));
    watchKeyboard((move) => client.setInput({ move }));
    watchStick("#move", (move = zero) => client.setInput({ move }));
    watchStick(
      "#aim",
      (tilt) => {
        if (tilt) this.#stickHeading = Math.atan2(tilt.y, tilt.x);
      },
      (isHeld) => this.#holdStick(isHeld),
    );
  }

  /** Call on each frame: the point aimed at moves with the view and the fighter. */
  follow(view: View, world: World): void {
    this.#sight = { view, world };
    this.#aim();
  }

  /** A tap has no direction, so it fires at the nearest rival in sight, or else the same way as the last shot. */
  #holdStick(isHeld: boolean): void {
    this.#isStickHeld = isHeld;
    if (isHeld && this.#sight)
      this.#stickHeading = headingToNearestRival(this.#sight.world) ?? this.#stickHeading;
    this.#setTrigger(isHeld);
  }

  #setTrigger(fire: boolean): void {
    if (fire === this.#isFiring) return;
    this.#isFiring = fire;
    this.#client.setInput({ fire });
    if (!fire) return;
    // A tap may begin and end between two frames.
    this.#aim();
    this.#client.press("fire");
  }

  #aim(): void {
    if (!this.#sight?.world.own) return;
    const pointed = this.#isStickHeld ? undefined : this.#mouse.position;
    const from = this.#sight.world.own.position;
    this.#client.setInput({
      aim: pointed ? this.#sight.view.toWorld(pointed) : along(from, this.#stickHeading, stickAimDistance),
    });
  }
}
