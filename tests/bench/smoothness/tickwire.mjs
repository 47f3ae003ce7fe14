// The npm package, used alone through its public API. The default export is the package at its defaults.
import { createInterpolator } from "tickwire";

export function withSmoothing(name, smoothing) {
  return {
    name,
    async create({ tickRate, sendEvery }) {
      const entities = { mover: { position: "vec2" } };
      const interpolator = await createInterpolator({ entities, tickRate, sendEvery, smoothing });
      return {
        push({ frame, entities }, nowMs, roundTripMs) {
          const movers = entities.map(({ id, x, y }) => ({ id, position: { x, y } }));
          interpolator.push({ frame, entities: movers }, nowMs, roundTripMs);
        },
        sample(nowMs) {
          return interpolator.sample(nowMs).entities.map(({ id, position: { x, y } }) => ({ id, x, y }));
        },
        /** Reads every x and y, with no copies, into `total[0]`. */
        sumPositions(nowMs, total) {
          const drawn = interpolator.sample(nowMs).entities;
          let sum = 0;
          for (let i = 0; i < drawn.length; i++) sum += drawn[i].position.x + drawn[i].position.y;
          total[0] = sum;
        },
        dispose: () => interpolator.dispose(),
      };
    },
  };
}

export default withSmoothing("Tickwire auto");
