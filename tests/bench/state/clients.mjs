// Usage: clients.mjs LIBRARY URL LOAD. All the clients of one run, in a process whose CPU time is theirs alone.
//
// LIBRARY is a module whose `join(url, game, room)` gives a client: `draw()`, if its library has work to do for
// each frame; `counts()` of `snapshots` and `bytes` so far; and `entities()`, each `{kind, number, x, y, isOwn}`.
import { eventually } from "../../support/server.mjs";
import { patrolOf, roomName, sightMetres, tilePlace } from "./field.mjs";

const [library, url, json] = process.argv.slice(2);
const load = JSON.parse(json);
const { join } = await import(library);

const framesPerSecond = 60;
const joinsAtOnce = 25;
/** Smoothing may overshoot a corner, and draw a monster for a moment after it has left sight. */
const slackMetres = 1.5;

function isInPlace({ kind, number, x, y }) {
  if (kind === "tile") return Math.hypot(x - tilePlace(number).x, y - tilePlace(number).y) < 0.01;
  const { left, bottom, side } = patrolOf(number);
  const fromMiddle = Math.max(Math.abs(x - left - side / 2), Math.abs(y - bottom - side / 2));
  // After a stall, smoothing cuts straight across the square.
  return fromMiddle < side / 2 + slackMetres;
}

function requireCount(entities, kind, count) {
  const seen = new Set(entities.filter((entity) => entity.kind === kind).map(({ number }) => number)).size;
  if (seen !== count) throw new Error(`a client saw ${seen} of ${count} entities of the kind ${kind}`);
}

/** Throws if a client is shown a broken game. Returns the monsters that it sees. */
function check(entities) {
  const stray = entities.find((entity) => !isInPlace(entity));
  if (stray) throw new Error(`a client saw an entity out of place: ${JSON.stringify(stray)}`);
  requireCount(entities, "tile", load.tiles);
  requireCount(entities, "hero", load.players);
  const monsters = entities.filter(({ kind }) => kind === "monster");
  if (load.game !== "sight") {
    requireCount(entities, "monster", load.monsters);
    return monsters;
  }
  const own = entities.find(({ isOwn }) => isOwn);
  if (monsters.some(({ x, y }) => Math.hypot(x - own.x, y - own.y) > sightMetres + 2 * slackMetres))
    throw new Error("a client saw a monster beyond its sight");
  return monsters;
}

const clients = [];
for (let first = 0; first < load.rooms; first += joinsAtOnce) {
  const serials = Array.from({ length: Math.min(joinsAtOnce, load.rooms - first) }, (_, i) => first + i);
  await Promise.all(
    serials.map(async (serial) => {
      for (let i = 0; i < load.players; i++) clients.push(await join(url, load.game, roomName(load, serial)));
    }),
  );
}
const hasAllHeroes = (client) =>
  client.entities().filter(({ kind }) => kind === "hero").length === load.players;
for (const client of clients) await eventually(() => hasAllHeroes(client));
// A game in which nothing moves has no frame loop.
if (load.game !== "idle" && clients[0].draw) {
  setInterval(() => {
    for (const client of clients) client.draw();
  }, 1000 / framesPerSecond);
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
let lastSeen;

const answers = {
  /** Cheap, so that it may be asked while CPU time is counted. */
  counts() {
    const counts = clients.map((client) => client.counts());
    return {
      snapshots: mean(counts.map(({ snapshots }) => snapshots)),
      bytes: mean(counts.map(({ bytes }) => bytes)),
    };
  },
  check() {
    const seen = clients.map((client) => check(client.entities()));
    const text = JSON.stringify(seen);
    if (load.monsters > 0 && text === lastSeen) throw new Error("the clients saw no monster move");
    lastSeen = text;
    return { monstersSeen: mean(seen.map(({ length }) => length)) };
  },
};

process.on("message", (question) => process.send(answers[question]()));
process.on("disconnect", () => process.exit());
process.send("ready");
