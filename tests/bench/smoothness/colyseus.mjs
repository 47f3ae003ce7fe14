// Colyseus's client-side smoothing at its defaults, fed through its own encoder, with a round-trip sample on every patch.
let now = 0;
performance.now = () => now; // before the SDK loads, since it reads this clock itself

const { Decoder, Encoder, schema, t } = await import("@colyseus/schema");
const { Predict } = await import("@colyseus/sdk");
const { RoomClockImpl } = await import(new URL("./RoomClock.mjs", import.meta.resolve("@colyseus/sdk")));

const number = () => t.float32().default(0);
const Entity = schema({ x: number(), y: number(), vx: number(), vy: number() }, "Entity");
const State = schema({ entities: t.map(Entity) }, "State");

function coast(entity, seconds) {
  entity.x += entity.vx * seconds;
  entity.y += entity.vy * seconds;
}

// Room for the 10,000 entities of the sampling benchmark.
Encoder.BUFFER_SIZE = 2 ** 20;

const colyseus = (options) => ({
  name: `Colyseus ${options.mode}`,
  create({ tickRate, sendEvery }) {
    const server = new State();
    const [encoder, decoder, clock] = [new Encoder(server), new Decoder(new State()), new RoomClockImpl()];
    const seconds = sendEvery / tickRate;
    clock.setPatchInterval(1000 * seconds);
    const predict = Predict.get(decoder, { ...options, clock });
    predict.attachAll("entities", { fields: ["x", "y"] });
    let decoded = [];
    return {
      push({ frame, entities }, nowMs, roundTripMs) {
        now = nowMs;
        const first = server.entities.size === 0;
        for (const { id, x, y } of entities) {
          if (first) server.entities.set(String(id), new Entity({ x, y }));
          const entity = server.entities.get(String(id));
          entity.assign({ x, y, vx: (x - entity.x) / seconds, vy: (y - entity.y) / seconds });
        }
        const bytes = first ? encoder.encodeAll() : encoder.encode();
        clock.sample((1000 * frame) / tickRate, roundTripMs);
        if (bytes.length > 0) decoder.decode(bytes);
        encoder.discardChanges();
        if (first) decoded = [...decoder.state.entities.values()];
      },
      sample(nowMs) {
        now = nowMs;
        predict.tick(now);
        return [...decoder.state.entities].map(([id, e]) => ({
          id: Number(id),
          x: predict.value(e, "x"),
          y: predict.value(e, "y"),
        }));
      },
      /** Reads every x and y, with no copies, into `total[0]`. */
      sumPositions(nowMs, total) {
        now = nowMs;
        predict.tick(now);
        let sum = 0;
        for (let i = 0; i < decoded.length; i++)
          sum += predict.value(decoded[i], "x") + predict.value(decoded[i], "y");
        total[0] = sum;
      },
    };
  },
});

export default [{ mode: "lerp" }, { mode: "damped" }, { mode: "reckon", step: coast }].map(colyseus);
