import type { Vec2 } from "tickwire";
import { damageFlash, floatingText, hitMarker, muzzleFlash, ripple, sparks, tracer } from "./animations.js";
import type { Effects } from "./effects.js";
import { muzzleOf } from "./fighters.js";
import type { Fighter, Shot } from "./game.js";
import { endOfShot, headingTo } from "./geometry.js";
import type { World } from "./world.js";

const hues = { wall: 42, healing: 140, shield: 200 };

/** Turns what happens in the fight into effects. */
export class Combat {
  readonly #effects: Effects;
  /** Each fighter's health in the previous frame. */
  #health = new Map<number, number>();

  constructor(effects: Effects) {
    this.#effects = effects;
  }

  /** The viewer's own shot, before the server has heard of it. */
  showPredictedShot(world: World, heading: number): void {
    if (world.own) this.#showFire(world.own, endOfShot(world, world.own.position, heading));
  }

  /** A shot as the server judged it. A predicted shot is already drawn, and lacks only its damage. */
  showShot(world: World, shot: Shot, isPredicting: boolean): void {
    const shooter = world.fighter(shot.shooter);
    const victim = world.fighter(shot.victim);
    const isOwn = shooter !== undefined && shooter === world.own;
    // The server rewound the victim to where the shooter saw it, and the victim has moved since.
    if (shooter && !(isOwn && isPredicting)) this.#showFire(shooter, victim?.position ?? shot.to);
    if (!victim || shot.damage === 0) return;

    this.#effects.add(sparks(victim.position, victim.hue, 10, 1.5));
    // Damage numbers for other people's fights would only distract.
    const damage = (colour: string) => floatingText(victim.position, `−${shot.damage}`, colour);
    if (isOwn) this.#effects.add(hitMarker(victim.position), damage("#fde047"));
    if (victim === world.own) this.#effects.add(damageFlash(), damage("#fb7185"));
  }

  showDeath({ position, hue }: Fighter): void {
    this.#effects.add(ripple(position, hue, 2.6), sparks(position, hue, 28, 3.4));
  }

  /** Respawns and health packs have no events: they show in the state. */
  showRecoveries(world: World): void {
    const { fighters, own } = world;
    for (const fighter of fighters) {
      const { id, position, health } = fighter;
      const before = this.#health.get(id) ?? 0;
      if (health <= before) continue;
      if (before === 0) {
        // A wide ring helps the viewer to find their own fighter again.
        this.#effects.add(ripple(position, hues.shield, fighter === own ? 5 : 1.6));
      } else {
        this.#effects.add(ripple(position, hues.healing, 1.4));
        if (fighter === own) this.#effects.add(floatingText(position, `+${health - before}`, "#4ade80"));
      }
    }
    this.noteHealth(world);
  }

  noteHealth({ fighters }: World): void {
    this.#health = new Map(fighters.map(({ id, health }) => [id, health]));
  }

  #showFire({ position, hue }: Fighter, to: Vec2): void {
    const heading = headingTo(position, to);
    const muzzle = muzzleOf(position, heading);
    this.#effects.add(tracer(muzzle, to, hue), muzzleFlash(muzzle, heading), sparks(to, hues.wall, 5, 0.7));
  }
}
