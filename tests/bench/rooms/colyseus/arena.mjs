// The rules of examples/arena, with Colyseus's own fixed step, input buffers and rewinding.
import { Room } from "@colyseus/core";
import * as map from "./map.mjs";
import { Fighter, Inputs, Pickup, Shot, State } from "./state.mjs";

const tickRate = 60;
const speed = 6;
const reloadSeconds = 0.24;
const fullHealth = 100;
const shotDamage = 20;
const grasp = map.radius + 0.4;
const seconds = { respawn: 3, shield: 2, refill: 12, round: 150, break: 6 };

export class Arena extends Room {
  maxClients = 16;
  patchRate = 50;
  state = new State();
  inputs = this.defineInput(Inputs);

  #rewind = this.allowRewindState({ maxRewindMs: 500 });
  /** Each fighter, with what only the server knows of it. */
  #seats = [];
  #spots = map.pickupPoints.map((place, index) => ({ place, key: `${index}`, isFull: false, refill: 0 }));
  #shots = [];
  #frame = 0;
  #isBreak = true;
  #phaseEnd = 0;

  onCreate() {
    this.#rewind.attachAll(this.state.fighters, { fields: ["x", "y", "teleports"] });
    this.setFixedTimestep(({ tick, dt }) => this.#tick(tick, dt), tickRate);
  }

  onJoin({ sessionId: id }) {
    const hue = (this.#seats.length * 137) % 360;
    const fighter = new Fighter({ name: `Player ${id}`, hue, heading: 0, kills: 0, deaths: 0, teleports: 0 });
    const seat = { id, fighter, inputs: this.inputs.get(id), reload: 0, due: 0 };
    this.#respawn(seat);
    this.#seats.push(seat);
    this.state.fighters.set(id, fighter);
  }

  onLeave({ sessionId: id }) {
    this.#seats = this.#seats.filter((seat) => seat.id !== id);
    this.state.fighters.delete(id);
  }

  onBeforePatch({ shots }) {
    if (shots.length > 0) shots.clear();
    for (const shot of this.#shots) shots.push(shot);
    this.#shots.length = 0;
  }

  #after(wait) {
    return this.#frame + wait * tickRate;
  }

  #tick(frame, dt) {
    this.#frame = frame;
    for (const seat of this.#seats) {
      for (const input of seat.inputs) {
        this.#step(seat, input.moveX1, input.moveY1, input.aimX1, input.aimY1, input.fire1, dt);
        this.#step(seat, input.moveX2, input.moveY2, input.aimX2, input.aimY2, input.fire2, dt);
      }
      if (frame < seat.due) continue;
      seat.fighter.shielded = false;
      if (seat.fighter.health === 0) this.#respawn(seat);
    }
    for (const spot of this.#spots) this.#tendPickup(spot);
    this.#tendRound();
  }

  #step(seat, moveX, moveY, aimX, aimY, fire, dt) {
    const { fighter } = seat;
    if (fighter.health === 0) return;
    const stride = (speed * dt) / Math.max(map.length(moveX, moveY), 1);
    map.placeClear(fighter, fighter.x + moveX * stride, fighter.y + moveY * stride);
    fighter.heading = Math.atan2(aimY - fighter.y, aimX - fighter.x);
    seat.reload = Math.max(seat.reload - dt, 0);
    if (!fire || seat.reload > 0) return;
    seat.reload = reloadSeconds;
    this.#shoot(seat);
  }

  #shoot(attacker) {
    const { x, y, heading } = attacker.fighter;
    const dx = Math.cos(heading);
    const dy = Math.sin(heading);
    const seen = this.#rewind.lastSeenBy(attacker.id);
    let reach = map.reachOf(x, y, dx, dy);
    let victim;
    for (const seat of this.#seats) {
      const other = seat.fighter;
      if (seat === attacker || other.health === 0) continue;
      const distance = map.distanceToFighter(seen.value(other, "x") - x, seen.value(other, "y") - y, dx, dy);
      if (distance >= reach || seen.value(other, "teleports") !== other.teleports) continue;
      reach = distance;
      victim = seat;
    }
    attacker.fighter.shielded = false;

    const shot = new Shot({
      shooter: attacker.id,
      fromX: x,
      fromY: y,
      toX: x + dx * reach,
      toY: y + dy * reach,
    });
    this.#shots.push(shot);
    if (victim === undefined) return;
    shot.victim = victim.id;
    if (!victim.fighter.shielded && !this.#isBreak) this.#wound(victim, attacker, shot);
  }

  #wound(victim, attacker, shot) {
    shot.damage = shotDamage;
    victim.fighter.health = Math.max(victim.fighter.health - shotDamage, 0);
    if (victim.fighter.health > 0) return;
    shot.isKill = true;
    victim.fighter.teleports++;
    victim.fighter.deaths++;
    attacker.fighter.kills++;
    victim.due = this.#after(seconds.respawn);
  }

  #respawn(seat) {
    const living = this.#seats.map(({ fighter }) => fighter).filter(({ health }) => health > 0);
    const space = ({ x, y }) => Math.min(...living.map((other) => map.length(other.x - x, other.y - y)));
    const { x, y } = map.spawnPoints.reduce((best, point) => (space(point) > space(best) ? point : best));
    seat.fighter.assign({ x, y, health: fullHealth, shielded: true, teleports: seat.fighter.teleports + 1 });
    seat.reload = 0;
    seat.due = this.#after(seconds.shield);
  }

  #tendPickup(spot) {
    if (!spot.isFull) {
      spot.isFull = this.#frame >= spot.refill;
      if (spot.isFull) this.state.pickups.set(spot.key, new Pickup(spot.place));
      return;
    }
    for (const { fighter } of this.#seats) {
      if (fighter.health === 0 || fighter.health === fullHealth) continue;
      if (map.length(fighter.x - spot.place.x, fighter.y - spot.place.y) >= grasp) continue;
      fighter.health = Math.min(fighter.health + 2 * shotDamage, fullHealth);
      this.state.pickups.delete(spot.key);
      spot.isFull = false;
      spot.refill = this.#after(seconds.refill);
      return;
    }
  }

  #tendRound() {
    if (this.#frame >= this.#phaseEnd) {
      this.#isBreak = !this.#isBreak;
      this.#phaseEnd = this.#after(this.#isBreak ? seconds.break : seconds.round);
      this.state.winner = this.#isBreak ? this.#nameOfLeader() : "";
      if (!this.#isBreak) this.#restart();
    }
    this.state.roundSeconds = this.#isBreak ? 0 : Math.ceil((this.#phaseEnd - this.#frame) / tickRate);
  }

  #restart() {
    for (const { fighter } of this.#seats) fighter.assign({ health: 0, kills: 0, deaths: 0 });
    for (const seat of this.#seats) this.#respawn(seat);
  }

  #nameOfLeader() {
    const [best] = [...this.state.fighters.values()].sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
    return best?.kills > 0 ? best.name : "Nobody";
  }
}
