import * as check from "../checks.js";
import { checkName } from "../host/limits.js";
import type { HostOptions } from "../host/options.js";
import { type Plan, planOf } from "../host/plan.js";
import type { World } from "../rules/rules.js";
import type { Described, Description } from "../schema/description.js";
import { type ClientCheck, clientCheckOf } from "./client-check.js";
import { Member, type RoomLink } from "./member.js";
import type { Save } from "./saves.js";
import { Simulation } from "./simulation.js";
import { Stepper } from "./stepper.js";
import type { TestJoinOptions, TestPlayer } from "./test-player.js";

/** How long the server gives `admit` to answer. */
const admissionMs = 10_000;

export interface TestRoomOptions {
  /** What the room is created with: `World.options`. */
  options?: Readonly<Record<string, string>>;
  /** `World.roomName`. By default the game's name. */
  name?: string;
  /** Decides what `World.random` draws. Default 1. */
  seed?: number;
}

/** What `TestRoom.save` returns. It can be restored any number of times, and by other rooms of the same test. */
export interface SavedRoom {
  readonly frame: number;
}

function textsOf(texts: unknown, what: string): Record<string, string> {
  const entries = Object.entries(check.object(texts, what));
  return Object.fromEntries(entries.map(([name, value]) => [name, check.text(value, `${what}.${name}`)]));
}

/**
 * One room of a game, with no server and no real time. It runs the rules as `host` does. What they throw, and whatever
 * else a host would tell its `onError` of, is thrown by the call that is under way, or by the next.
 */
export class TestRoom<const D extends Description = Description> {
  readonly #simulation: Simulation;
  readonly #stepper: Stepper;
  readonly #link: RoomLink;
  readonly #plan: Plan;
  #check: Promise<ClientCheck> | undefined;

  /** `game` is what `host` takes. Throws a ConnectionError with the reason if `checkOptions` gives one. */
  constructor(game: HostOptions<D>, settings: TestRoomOptions = {}) {
    const plan = planOf(game as unknown as HostOptions);
    check.onlyKeys(settings, ["options", "name", "seed"], "the second argument");
    const { options = {}, name = checkName(game.game, "the game's name"), seed = 1 } = settings;
    const simulation = new Simulation(plan, {
      name: checkName(name, "the room's name"),
      options: textsOf(options, "options"),
      seed: check.whole(seed, "the seed") % 2 ** 32,
    });
    this.#plan = plan;
    this.#simulation = simulation;
    this.#stepper = new Stepper(simulation);
    this.#link = {
      layouts: plan.definition.layouts,
      until: (...wait) => this.#stepper.until(...wait),
      handle(action, member) {
        simulation.membership[action](member);
        simulation.publish();
      },
    };
  }

  /** The rules' own world, with exact values and no secrets. Change it to set a scene. `restore` replaces it. */
  get world(): World<Described<D>> {
    return this.#simulation.hosted.world as unknown as World<Described<D>>;
  }

  /**
   * Resolves once the client is in and has its first view, or rejects with the ConnectionError that `connect` would.
   * Frames pass only if `admit` needs them to answer.
   */
  async join(how: TestJoinOptions = {}): Promise<TestPlayer<Described<D>>> {
    check.onlyKeys(how, ["options", "claims", "spectator", "lagMs"], "the argument of join");
    const { options = {}, claims = {}, spectator = false, lagMs } = how;
    const simulation = this.#simulation;
    const join = {
      options: textsOf(options, "options"),
      claims: textsOf(claims, "claims"),
      spectator: check.boolean(spectator, "spectator"),
      lagFrames: ((check.durationMs(lagMs, 10_000, "lagMs") ?? 0) * simulation.rates.tickRate) / 1000,
    };
    const member = new Member(this.#link, await this.#checked(), join);
    const answer = new Promise<void>((resolve, reject) => simulation.enter({ member, resolve, reject }));
    const giveUp = () => simulation.membership.giveUpOn(member);
    await Promise.all([this.#stepper.until(answer, admissionMs, giveUp), this.#stepper.step(0)]);
    return member as unknown as TestPlayer<Described<D>>;
  }

  /**
   * Plays frames, and then brings the players up to date. With 0 it does only that, as after a change to `world`.
   * Between frames, the rules' promises run as far as they can without real time.
   */
  async step(frames = 1): Promise<void> {
    check.whole(frames, "frames");
    await this.#checked();
    await this.#stepper.step(frames);
  }

  /** Saves the room as the server would. A persistent room that has closed gives the save that it left. */
  async save(): Promise<SavedRoom> {
    await this.step(0);
    return this.#simulation.save();
  }

  /**
   * Disposes of the rules, and has new ones go on from a save, as after a crash or a deploy. The save may be of a room
   * whose game has another schema. Players keep their seats, and those who came after the save join anew.
   */
  async restore(saved: SavedRoom): Promise<void> {
    check.expect(saved instanceof Object && "replica" in saved, "the save", "what save resolves to", saved);
    await this.#stepper.exclusively(() => this.#simulation.restore(saved as Save));
    await this.step(0);
  }

  /** Ends the room as `World.close` does, so that the rules' `leave` and `dispose` run. */
  async close(): Promise<void> {
    this.#simulation.close("the test has closed the room");
    await this.step(0);
  }

  /** The check needs WebAssembly, which a constructor cannot wait for. */
  #checked(): Promise<ClientCheck> {
    this.#check ??= clientCheckOf(this.#plan, this.#simulation.rates);
    return this.#check;
  }
}
