import { connect, listRooms, loadStep, showStats } from "tickwire";

async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Resolves to the kind of the player's entity, once a snapshot has brought it and its room is listed. */
async function play(url, token) {
  const step = await loadStep(new URL("./arena.wasm", import.meta.url));
  const client = await connect(url, {
    game: "arena",
    token,
    prediction: { step },
    joinOptions: { bots: "0" },
  });
  showStats(client);
  const avatar = () => client.sample().find(client.avatar);
  await until(avatar);
  const { kind } = avatar();
  await until(async () => (await listRooms(url, { token })).length > 0);
  client.leave();
  return kind;
}

const query = new URLSearchParams(location.search);
globalThis.played = play(query.get("server"), query.get("token"));
globalThis.loadStep = loadStep;
