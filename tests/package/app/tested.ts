// Only type-checked, as game.ts is.
import type { Described, Description } from "tickwire";
import type { HostOptions } from "tickwire/host";
import { type TestPlayer, TestRoom } from "tickwire/testing";

const schema = {
  entities: { ball: { position: "vec2" }, paddle: { height: "scalar" } },
  room: { score: "integer[]" },
  input: { move: "scalar", serve: "boolean" },
  events: { goal: { player: "integer" }, say: { text: "string" } },
  requests: { rename: { args: { name: "string" }, reply: { taken: "boolean" } } },
} satisfies Description;

const game = { game: "pong", schema, create: () => ({}) } satisfies HostOptions<typeof schema>;
const room = new TestRoom(game);
const ann = await room.join();
ann satisfies TestPlayer<Described<typeof schema>>;

room.world.spawn("ball").position.x satisfies number;
ann.view().room.score satisfies readonly number[];
ann.view().find(1, "paddle")?.height satisfies number | undefined;
(await ann.request("rename", { name: "Ann" })).taken satisfies boolean;
for (const event of ann.events) if (event.kind === "say") event.text satisfies string;

// @ts-expect-error: there is no such kind.
room.world.spawn("dragon");
// @ts-expect-error: it is a number.
ann.setInput({ move: "up" });
// @ts-expect-error: it is no button.
ann.press("move");
// @ts-expect-error: a goal has none.
ann.send("goal", { text: "hi" });
// @ts-expect-error: there is no such request.
await ann.request("buy");
// @ts-expect-error: a ball has none.
ann.view().find(1, "ball")?.height;
