// The npm package, used alone through its public API. The default export is the package at its defaults.
import { createInterpolator } from "tickwire";

function sumObjects({ entities }, total) {
  let sum = 0;
  for (let i = 0; i < entities.length; i++) sum += entities[i].position.x + entities[i].position.y;
  total[0] = sum;
}

function sumColumns(scene, total) {
  const { x, y } = scene.columns("mover").position;
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] + y[i];
  total[0] = sum;
}

/** With `columns`, only `sumPositions` sees the entities. */
export function withSmoothing(name, smoothing, columns) {
  return {
    name,
    async create({ tickRate, sendEvery }) {
      const entities = { mover: { position: "vec2" } };
      const interpolator = await createInterpolator({ entities, tickRate, sendEvery, smoothing, columns });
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
          (columns ? sumColumns : sumObjects)(interpolator.sample(nowMs), total);
        },
        dispose: () => interpolator.dispose(),
      };
    },
  };
}

export default withSmoothing("Tickwire auto");
