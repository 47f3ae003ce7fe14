// The games of scripts/bench state.
import { Room } from "@colyseus/core";
import { Encoder, StateView } from "@colyseus/schema";
import { countsIn, isInSight, patrolOf, tickRate, tilePlace, walk } from "../../state/field.mjs";
import { OpenState, SightState, Thing } from "./field_state.mjs";

/** Enough for the whole state of 60,000 tiles. */
const largeBufferBytes = 2 * 1024 * 1024;

const centimetres = (metres) => Math.round(metres * 100);
const thingAt = (number, { x, y }) => new Thing({ number, x: centimetres(x), y: centimetres(y) });

/** Has no tick, so nothing moves. */
class Idle extends Room {
  patchRate = 50;
  frame = 0;
  walkers = [];

  onCreate({ room }, State = OpenState) {
    const { monsters, tiles } = countsIn(room);
    if (monsters + tiles > 100) Encoder.BUFFER_SIZE = largeBufferBytes;
    this.state = new State();
    for (let i = 0; i < monsters; i++) this.state.monsters.set(`${i}`, this.addWalker().thing);
    for (let i = 0; i < tiles; i++) this.state.tiles.push(thingAt(i, tilePlace(i)));
  }

  onJoin(client) {
    client.userData = this.addWalker();
    this.state.heroes.set(client.sessionId, client.userData.thing);
  }

  addWalker() {
    const patrol = patrolOf(this.walkers.length);
    const place = walk(patrol, this.frame, { x: 0, y: 0 });
    const walker = { patrol, place, thing: thingAt(this.walkers.length, place) };
    this.walkers.push(walker);
    return walker;
  }
}

class Still extends Idle {
  onCreate(options, State) {
    super.onCreate(options, State);
    this.setFixedTimestep(({ tick }) => this.tick(tick), tickRate);
  }

  tick() {}
}

class Open extends Still {
  tick(frame) {
    this.frame = frame;
    for (const { patrol, place, thing } of this.walkers) {
      walk(patrol, frame, place);
      thing.x = centimetres(place.x);
      thing.y = centimetres(place.y);
    }
  }
}

class Sight extends Open {
  #monsters;

  onCreate(options) {
    super.onCreate(options, SightState);
    this.#monsters = [...this.walkers];
  }

  onJoin(client) {
    super.onJoin(client);
    client.view = new StateView();
  }

  /** Once for each patch, as Tickwire asks `canSee` once for each snapshot. */
  onBeforePatch() {
    for (const { view, userData: hero } of this.clients) {
      if (view === undefined) continue;
      for (const { place, thing } of this.#monsters) {
        const isSeen = isInSight(hero.place, place);
        if (isSeen === view.has(thing)) continue;
        if (isSeen) view.add(thing);
        else view.remove(thing);
      }
    }
  }
}

export const fieldGames = { idle: Idle, still: Still, open: Open, sight: Sight };
