// The games that the C# tests play. Quest.cs and Predicting.cs repeat their definitions.
import { randomBytes } from "node:crypto";

const item = {
  type: "struct",
  // C# lists these in another order, and the rarities too.
  fields: {
    count: "integer",
    name: "string",
    rarity: { type: "enum", values: ["common", "cursed", "rare"] },
  },
};

export const quest = {
  game: "quest",
  schema: {
    entities: {
      hero: {
        name: "string",
        position: "vec2",
        velocity: "vec3",
        heading: "angle",
        tilt: "quaternion",
        skin: { type: "bytes", maxLength: 100_000 },
        account: "int64",
        hand: item,
        bag: { type: "list", of: item },
        scores: { type: "map", of: "integer[]" },
      },
    },
    room: { takes: "integer" },
    input: { move: { type: "vec2", min: -1, max: 1 }, jump: "boolean" },
    events: { take: { item } },
    requests: { appraise: { args: { items: { type: "list", of: item } }, reply: { price: "scalar" } } },
  },
  queues: { duel: {}, pairs: { teamSize: 2 }, solo: { teams: ["all"] } },
  create(world) {
    world.setMetadata(world.options);
    return {
      join(player) {
        const name = player.options.name ?? "";
        player.avatar = world.spawn("hero", { name, account: 76561198012345679n }).id;
      },
      leave: (player) => world.despawn(player.avatar),
      applyInput(player, { move }, { seconds }) {
        const { position } = world.at(player.avatar);
        position.x += move.x * 7 * seconds;
        position.y += move.y * 7 * seconds;
      },
      handleEvent(player, { item }) {
        if (item.name === "loot") return world.kick(player.id, "thief");
        if (item.name === "map") world.at(player.avatar).skin = randomBytes(item.count);
        world.at(player.avatar).bag.push(item);
        world.room.takes += 1;
        world.broadcast("take", { item });
      },
      handleRequest(_, request) {
        const count = request.args.items.reduce((sum, each) => sum + each.count, 0);
        if (count === 0) request.fail("worthless");
        else if (count < 1000) request.reply({ price: count / 2 });
      },
    };
  },
};

export const kickabout = {
  game: "kickabout",
  schema: {
    entities: {
      runner: { x: "scalar" },
      ball: { x: "scalar", speed: "scalar" },
      spark: { diesAt: "integer" },
    },
    input: { run: { type: "scalar", min: -1, max: 1 }, kick: "boolean" },
    events: { kicked: {} },
    predicted: ["runner", "ball", "spark", "kicked"],
  },
  create(world) {
    const ball = world.spawn("ball");
    return {
      join(player) {
        player.avatar = world.spawn("runner").id;
      },
      applyInput(player, { run, kick }, { seconds }) {
        world.at(player.avatar).x += 6 * run * seconds;
        if (!kick) return;
        ball.speed = 14 + 2 * world.random();
        world.spawn("spark", { diesAt: world.frame + 10 });
        world.broadcast("kicked");
      },
      tick() {
        ball.x += ball.speed * world.rates.tickSeconds;
        ball.speed *= 0.98;
        for (const { id, diesAt } of world.entities) if (world.frame >= diesAt) world.despawn(id);
      },
    };
  },
};
