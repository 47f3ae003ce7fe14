// The rules of one room. The server's copy decides, and each page runs another copy to predict.
// Change a number and save: the match goes on with the new rules.
import type { Rules, Vec2, World } from "tickwire";
import { type Bumpers, colors, type Puck } from "./schema.ts";
import { direction, dot, length, minus, push } from "./vectors.ts";

export const rinkRadius = 10;
export const puckRadius = 0.8;
export const winningScore = 10;
export const dashFrames = 60;
const thrust = 26;
const dashSpeed = 15;
const bounce = 1.2;
/** The share of its speed that a puck keeps from one frame to the next. */
const glide = 0.95;

interface Saved {
  star: number;
  pushedBy: Map<number, number>;
}

export function rules(world: World<Bumpers>): Rules<Bumpers> {
  let star = world.spawn("star");
  /** For each puck, the puck that touched it last. */
  let pushedBy = new Map<number, number>();

  const pucks = () => world.entities.filter((entity) => entity.kind === "puck");

  function somewhere(): Vec2 {
    return { x: (world.random() - 0.5) * rinkRadius, y: (world.random() - 0.5) * rinkRadius };
  }

  function collide(a: Puck, b: Puck): void {
    const apart = minus(b.position, a.position);
    const overlap = 2 * puckRadius - length(apart);
    if (overlap <= 0) return;
    const normal = direction(apart);
    push(a.position, normal, -overlap / 2);
    push(b.position, normal, overlap / 2);

    const closing = dot(minus(a.velocity, b.velocity), normal);
    if (closing <= 0) return;
    push(a.velocity, normal, -closing * bounce);
    push(b.velocity, normal, closing * bounce);
    pushedBy.set(a.id, b.id).set(b.id, a.id);
    if (closing > 3) world.broadcast("bump", { position: a.position });
  }

  function award(puck: Puck, points: number): void {
    puck.score += points;
    if (puck.score < winningScore) return;
    world.broadcast("win", { color: puck.color });
    for (const each of pucks()) each.score = 0;
  }

  function pickUp(puck: Puck): void {
    world.broadcast("pickUp", { position: star.position, color: puck.color });
    star.position = somewhere();
    star.teleports++; // It jumps there, and does not glide.
    award(puck, 1);
  }

  function fall(puck: Puck): void {
    world.broadcast("fall", { position: puck.position, color: puck.color });
    puck.position = somewhere();
    puck.velocity = { x: 0, y: 0 };
    puck.teleports++;
    const pusher = pucks().find(({ id }) => id === pushedBy.get(puck.id));
    pushedBy.delete(puck.id);
    if (pusher) award(pusher, 2);
  }

  return {
    join(player) {
      const color = colors.find((each) => pucks().every((puck) => puck.color !== each));
      const position = { x: pucks().length % 2 === 0 ? -5 : 5, y: 2 * Math.floor(pucks().length / 2) };
      player.avatar = world.spawn("puck", { position, color }).id;
    },

    leave(player) {
      world.despawn(player.avatar);
      pushedBy.delete(player.avatar);
    },

    // Each frame applies one input of each player, and then ticks.
    applyInput(player, { move, dash }, { seconds }) {
      const puck = world.at(player.avatar, "puck");
      if (length(move) === 0) return;
      push(puck.velocity, direction(move), Math.min(length(move), 1) * thrust * seconds);
      if (!dash || world.frame < puck.dashAt) return;
      push(puck.velocity, direction(move), dashSpeed);
      puck.dashAt = world.frame + dashFrames;
    },

    tick() {
      const all = pucks();
      for (const puck of all) {
        push(puck.position, puck.velocity, world.rates.tickSeconds);
        push(puck.velocity, puck.velocity, glide - 1);
      }
      for (const a of all) for (const b of all) if (a.id < b.id) collide(a, b);

      // Only the server gives points, since a wrong guess could not be taken back.
      if (world.isPredicting) return;
      for (const puck of all) {
        if (length(minus(puck.position, star.position)) < puckRadius + 0.5) pickUp(puck);
        if (length(puck.position) > rinkRadius + puckRadius) fall(puck);
      }
    },

    // The server keeps the entities. These two carry the variables above over an edit, a deploy or a crash.
    save: (): Saved => ({ star: star.id, pushedBy }),
    restore(saved: Saved) {
      star = world.at(saved.star, "star");
      pushedBy = saved.pushedBy;
    },
  };
}
