import { MathUtils } from "three";
import type { HostOptions, Rules, World } from "tickwire/host";
import { type Car, drive, putOnRoad, type Racing, schema } from "./rules.js";
import { roadAt } from "./track.js";

const computerCars = 5;

/** Each computer car keeps to a lane and a pace of its own. */
function computerInput(car: Car, index: number): Racing["input"] {
  const lane = 4.5 * Math.sin(2.4 * index + 9 * car.laps);
  const steer = 0.7 * car.speed * roadAt(car.laps).curvature + 0.1 * (lane - car.across) - 3 * car.heading;
  return { throttle: 0.45 + 0.07 * index, steer: MathUtils.clamp(steer, -1, 1) };
}

function race(world: World<Racing>): Rules<Racing> {
  function enter(laps: number): Car {
    const car = world.spawn("car", { laps });
    car.across = car.id % 2 ? -3 : 3;
    car.hue = (car.id * 137) % 360;
    putOnRoad(car);
    return car;
  }

  let rivals = Array.from({ length: computerCars }, (_, index) => enter(0.008 * (index + 1)));
  const info = { seconds: world.rates.tickSeconds, isReplay: false };
  return {
    join(player) {
      player.avatar = enter(0).id;
    },
    leave: (player) => world.despawn(player.avatar),
    applyInput: (player, input) => drive(world.at(player.avatar), input, info),
    tick() {
      for (const [index, car] of rivals.entries()) drive(car, computerInput(car, index), info);
    },
    save: () => rivals.map(({ id }) => id),
    restore(ids: number[]) {
      rivals = ids.map((id) => world.at(id));
    },
  };
}

export default { game: "racing", schema, capacity: 8, create: race } satisfies HostOptions<typeof schema>;
