import type { Client, GameEvent, Step } from "tickwire";
import type { Frame } from "../../web/canvas.js";
import { showReadings } from "../../web/connection.js";
import { showRollback } from "../../web/notice.js";
import { frameField } from "./camera.js";
import { Combat } from "./combat.js";
import { Controls } from "./controls.js";
import { Effects } from "./effects.js";
import type { Arena } from "./game.js";
import { Hud } from "./hud.js";
import { NetcodePanel } from "./netcode.js";
import { Renderer } from "./renderer.js";
import { World } from "./world.js";

const touchScreen = matchMedia("(pointer: coarse)");

/** One visit to a room: takes each frame from the client to the screen. */
export class Match {
  readonly #client: Client<Arena>;
  readonly #controls: Controls | undefined;
  readonly #netcode: NetcodePanel;
  readonly #renderer = new Renderer();
  readonly #effects = new Effects();
  readonly #combat = new Combat(this.#effects);
  readonly #hud = new Hud();
  /** The headings of the shots that were predicted while this frame was sampled. */
  readonly #predictedShots: number[] = [];

  /** `rules` is the server's own step function. A spectator has none. */
  constructor(client: Client<Arena>, canvas: HTMLCanvasElement, rules?: Step<Arena>) {
    this.#client = client;
    this.#controls = rules && new Controls(client, canvas);
    this.#netcode = new NetcodePanel(client, rules && this.#noticingShots(rules));
  }

  draw(frame: Frame): void {
    const scene = this.#client.sample(frame.nowMs);
    const world = new World(scene, this.#client.avatar);
    const view = frameField(
      world.room.size,
      frame.screen,
      touchScreen.matches ? world.own?.position : undefined,
    );
    this.#controls?.follow(view, world);

    for (const heading of this.#predictedShots.splice(0)) this.#combat.showPredictedShot(world, heading);
    for (const event of scene.events) this.#showEvent(world, event);
    // Health that a rollback gives back must not be shown as healing.
    if (scene.rolledBack) this.#combat.noteHealth(world);
    this.#combat.showRecoveries(world);
    this.#renderer.draw(frame, view, world);
    this.#effects.draw(frame, view);

    const bots = world.fighters.filter((fighter) => fighter.bot).length;
    showReadings(this.#client, { player: world.fighters.length - bots, bot: bots });
    showRollback(scene);
    this.#hud.update(world);
    this.#netcode.update();
  }

  #noticingShots(rules: Step<Arena>): Step<Arena> {
    return (avatar, input, info) => {
      if (avatar.kind !== "fighter") return;
      const { reload } = avatar;
      rules(avatar, input, info);
      if (avatar.reload > reload && !info.isReplay) this.#predictedShots.push(avatar.heading);
    };
  }

  #showEvent(world: World, event: GameEvent<Arena>): void {
    if (event.kind === "shot") this.#combat.showShot(world, event, this.#netcode.isPredicting);
    if (event.kind !== "kill") return;
    const killer = world.fighter(event.killer);
    const victim = world.fighter(event.victim);
    if (victim) this.#combat.showDeath(victim);
    if (killer && victim) this.#hud.showKill(killer, victim, world.own);
  }
}
