// Only type-checked. The compiler reports an expected error that does not occur.
import { connect, createInterpolator, type Vec2 } from "tickwire";

interface Pong {
  entities: { ball: { position: Vec2 }; paddle: { height: number } };
  room: { score: number[] };
  input: { move: number; serve: boolean };
  events: { goal: { player: number } };
  requests: { rename: { args: { name: string }; reply: { taken: boolean } } };
}

const client = await connect<Pong>("ws://127.0.0.1:8080", { game: "pong" });
const scene = client.sample();

scene.room.score[0] satisfies number | undefined;
for (const entity of scene.entities) {
  if (entity.kind === "ball") entity.position satisfies Vec2;
  else entity.height satisfies number;
  // @ts-expect-error: a paddle has none.
  entity.position;
}
// @ts-expect-error: there is no such kind.
scene.entities.find(({ kind }) => kind === "dragon");

client.setInput({ move: 1 });
// @ts-expect-error: it is a number.
client.setInput({ move: "up" });
// @ts-expect-error: there is no such input.
client.setInput({ jump: true });

client.press("serve");
// @ts-expect-error: it is no boolean.
client.press("move");

client.send("goal", { player: 1 });
// @ts-expect-error: there is no such event.
client.send("foul");

(await client.request("rename", { name: "red" }, { timeoutMs: 500 })).taken satisfies boolean;
// @ts-expect-error: there is no such request.
client.request("resign");
// @ts-expect-error: it is a string.
client.request("rename", { name: 1 });

client.on("add", (entity) => entity.kind satisfies "ball" | "paddle");
client.on(
  "change",
  "ball",
  (ball, changed) => changed.includes("position") && (ball.position satisfies Vec2),
);
client.on("remove", (_, isDestroyed) => isDestroyed satisfies boolean);
client.on("room", (room, changed) => changed.includes("score") && (room.score satisfies number[]));
client.on("room", "score", (score) => score satisfies number[]);
client.on("event", "goal", ({ player }) => player satisfies number);
client.on("close", ({ code }) => code satisfies number);
// @ts-expect-error: a ball has none.
client.on("change", "ball", (_, changed) => changed.includes("height"));
// @ts-expect-error: there is no such kind.
client.on("add", "dragon", () => {});
// @ts-expect-error: the room has no such property.
client.on("room", "weather", () => {});

const interpolator = await createInterpolator({ entities: { ball: { position: "vec2" } } });
interpolator.push({ frame: 0, entities: [{ id: 1, position: { x: 0, y: 0 } }] });
// @ts-expect-error: it is a vector.
interpolator.push({ frame: 0, entities: [{ id: 1, position: 5 }] });

const typed = await createInterpolator<Pong>({ entities: { ball: { position: "vec2" } } });
typed.sample().find(1)?.kind satisfies "ball" | "paddle" | undefined;

const crowd = await connect<Pong>("ws://127.0.0.1:8080", { game: "pong", columns: ["ball"] });
crowd.sample().columns("ball").position.x satisfies Float64Array;
// @ts-expect-error: a ball has none.
crowd.sample().columns("ball").height;
// @ts-expect-error: there is no such kind.
connect<Pong>("ws://127.0.0.1:8080", { game: "pong", columns: ["dragon"] });

const tabled = await createInterpolator({
  entities: { fish: { name: "string", isFed: "boolean", tags: "integer[]" } },
  columns: ["fish"],
});
tabled.sample().columns("fish").isFed satisfies Float64Array;
// @ts-expect-error: a string has no column.
tabled.sample().columns("fish").name;
// @ts-expect-error: nor has a list.
tabled.sample().columns("fish").tags;
