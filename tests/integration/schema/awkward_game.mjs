// A game with every type, under names that are keywords, are no identifiers, or are alike once cased.
import { host } from "tickwire/host";

const struct = (fields) => ({ type: "struct", fields });
const list = (of) => ({ type: "list", of });
const map = (of) => ({ type: "map", of });
const mood = { type: "enum", values: ["in-play", "in_play", "null", "1st", "mood", "value__", "-"] };

const cargo = {
  id64: "int64",
  mood,
  bag: list(
    struct({ id: "integer", kind: mood, $__proto__: "string", at: struct({ at: "vec3", _: "boolean" }) }),
  ),
  marks: map(list("vec2")),
  moods: list(mood),
  rows: list("integer[]"),
  tags: { type: "string[]", maxLength: 4 },
  flags: "boolean[]",
  blobs: "bytes[]",
};

export const schema = {
  entities: {
    class: {
      $id: "integer",
      $kind: "string",
      class: "scalar",
      "hit-points": { type: "integer", min: 0, max: 1e21 },
      hit_points: { type: "integer", ownerOnly: true },
      hitPoints: "integer",
      "2d": "vec2",
      heading: "angle",
      turn: "quaternion",
      toString: "bytes",
      _: "boolean",
      "-": "boolean",
    },
    Class: {},
    entities: { field: "integer", system: "string", tickwire: "vec3", equals: struct({ equals: "boolean" }) },
  },
  room: { room: "string", vec2: "vec2", list: list("scalar") },
  input: { new: { type: "scalar", min: -1, max: 1 }, "jump-now": "boolean" },
  events: { event: cargo, 404: {} },
  requests: { "look-up": { args: cargo, reply: cargo }, args: {} },
};

/** Named as a type that the definitions use. It sends events and requests back, and keeps the input. */
export async function hostAwkwardGame(t, server) {
  const hosted = await host(server.wsUrl, {
    game: "map",
    schema,
    create: (world) => ({
      join(player) {
        const values = {
          $id: 7,
          $kind: 'é"',
          "hit-points": 1,
          hit_points: 2,
          hitPoints: 3,
          "2d": { x: 4, y: 5 },
        };
        player.avatar = world.spawn("class", values).id;
        world.room.room = "hall";
      },
      applyInput(player, input) {
        world.at(player.avatar).class = input.new;
      },
      handleEvent: (_, { kind, ...values }) => world.broadcast(kind, values),
      handleRequest: (_, request) => request.reply(request.args),
    }),
  });
  t.after(() => hosted.stop());
}
