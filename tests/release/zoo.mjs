// A hosted game with every type of property, whose rules use every part of a host's report.

const schema = {
  entities: {
    keeper: { position: "vec2", name: "string", coins: { type: "integer", ownerOnly: true } },
    animal: {
      position: "vec3",
      heading: "angle",
      pose: "quaternion",
      weight: { type: "scalar", precision: 0.5, min: 0, max: 900 },
      awake: "boolean",
      tag: "bytes",
      meals: "integer[]",
      tricks: "string[]",
    },
  },
  room: { sign: "string", ticks: "integer" },
  input: { move: { type: "vec2", min: -1, max: 1 }, wave: "boolean" },
  events: { say: { text: "string" } },
  view: { radius: 20 },
};

export function step({ position }, { move }, { seconds }) {
  position.x += move.x * 4 * seconds;
  position.y += move.y * 4 * seconds;
}

function create(world) {
  const spawnAnimal = (x) =>
    world.spawn("animal", { position: { x, y: 1, z: -2 }, weight: 80.5, tag: Uint8Array.of(0, 255) });
  const [runner, jumper, doomed, landmark] = [-6, 3, 5, 500, 900].map(spawnAnimal);
  world.setAlwaysVisible(landmark.id, true);

  function feed() {
    jumper.position.z = 7;
    jumper.teleports++;
    Object.assign(jumper, { awake: true, meals: [3, -70_000], tricks: ["sit", "größer"] });
    world.despawn(doomed.id);
    spawnAnimal(8);
    world.room.sign = "fed";
    world.setLocked(true);
  }

  return {
    admit(request) {
      request.options.title = "Dr";
      request.accept();
    },
    join(player) {
      const name = `${player.options.title} ${player.options.name}`;
      player.avatar = world.spawn("keeper", { name, coins: 12 }).id;
      world.send(player.id, "say", { text: "welcome" });
    },
    leave: () => world.close("closing time"),
    applyInput: (player, input, info) => step(world.at(player.avatar), input, info),
    handleEvent(player, { text }) {
      if (text === "bye") return world.kick(player.id, "see you");
      feed();
      world.broadcast("say", { text });
    },
    tick() {
      const turned = ++world.room.ticks / 5;
      runner.position.x = 6 * Math.sin(turned / 2);
      runner.heading = turned;
      runner.pose = { x: 0, y: Math.sin(turned / 2), z: 0, w: Math.cos(turned / 2) };
    },
  };
}

export const zoo = { game: "zoo", schema, create, capacity: 4, graceMs: 5000 };
