// Colyseus's own encoder and decoder, with the smallest fields that hold the scene.
import { isDeepStrictEqual } from "node:util";
import { Decoder, Encoder, schema, t } from "@colyseus/schema";

/** The least value of a column, and a field that holds the rest when they are counted from there. */
function fit(snapshots, column) {
  const values = snapshots.flat().map((entity) => entity[column]);
  const least = values.reduce((a, b) => Math.min(a, b));
  const range = values.reduce((a, b) => Math.max(a, b)) - least;
  const bits = [8, 16].find((width) => range < 2 ** width) ?? 32;
  return { least, field: t[`uint${bits}`]() };
}

/** Bytes for each entity in each patch after the first, whole state. */
export function measureColyseus({ snapshots }) {
  const [x, y] = [fit(snapshots, 0), fit(snapshots, 1)];
  const Entity = schema({ x: x.field, y: y.field, heading: t.uint8() }, "Entity");
  const State = schema({ entities: t.array(Entity) }, "State");
  const server = new State();
  const [encoder, decoder] = [new Encoder(server), new Decoder(new State())];
  server.entities.push(...snapshots[0].map(() => new Entity()));

  let payloadBytes = 0;
  for (const [index, entities] of snapshots.entries()) {
    for (const [i, entity] of entities.entries()) {
      server.entities[i].assign({ x: entity[0] - x.least, y: entity[1] - y.least, heading: entity[2] });
    }
    const bytes = index === 0 ? encoder.encodeAll() : encoder.encode();
    if (index > 0) payloadBytes += bytes.length;
    if (bytes.length > 0) decoder.decode(bytes);
    encoder.discardChanges();
    const received = [...decoder.state.entities].map((e) => [e.x + x.least, e.y + y.least, e.heading]);
    if (!isDeepStrictEqual(received, entities)) throw new Error("Colyseus's entities arrived changed");
  }
  return payloadBytes / (snapshots[0].length * (snapshots.length - 1));
}
