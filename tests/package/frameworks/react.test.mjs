import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { CloseCode } from "tickwire";
import ts from "typescript";
import { launchBrowser } from "../../browser/browser.mjs";
import { startRelay } from "../../support/relay.mjs";
import { eventually, startServer } from "../../support/server.mjs";
import { root } from "../fresh_app.mjs";
import { hostHeroes } from "./heroes.mjs";
import { bundle, openBundle, recipeFor } from "./pages.mjs";

const inBrowser = `
  import { flushSync } from "react-dom";
  import { createRoot, hydrateRoot } from "react-dom/client";
  import { page } from "./react_app.jsx";
  export { seen } from "./react_app.jsx";
  export { version } from "react";
  const main = document.querySelector("main");
  let root;
  export const render = (props) => flushSync(() => (root ??= createRoot(main)).render(props && page(props)));
  export function hydrate(html, props) {
    main.innerHTML = html;
    root = hydrateRoot(main, page(props));
  }`;

const onServer = `
  import { renderToString } from "react-dom/server";
  import { page } from "./react_app.jsx";
  globalThis.WebAssembly = undefined;
  console.error = (message) => { throw new Error(message); };
  process.stdout.write(renderToString(page(JSON.parse(process.env.PROPS))));`;

let server;
let browser;
before(async () => {
  [server, browser] = await Promise.all([startServer(), launchBrowser()]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

for (const [major, folder] of [
  [18, "tests/package"],
  [19, "."],
]) {
  describe(`the hooks in React ${major}, under StrictMode`, () => {
    const packages = join(root, folder, "node_modules");
    const alias = { react: join(packages, "react"), "react-dom": join(packages, "react-dom") };
    // One tab serves all these tests, since opening it takes longer than they do.
    const cleanUps = [];
    let tab;
    before(async () => {
      const suite = { after: (cleanUp) => cleanUps.push(cleanUp) };
      tab = await openBundle(suite, browser, server, await bundle(inBrowser, { alias }));
      assert.equal(Number.parseInt(await tab.page.evaluate(() => app.version), 10), major);
    });
    after(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

    const evaluate = (...call) => tab.page.evaluate(...call);
    const render = (props) => evaluate((given) => app.render(given), props);
    async function shows(selector, expected) {
      let text;
      const look = async () => {
        text = await evaluate((given) => document.querySelector(given)?.textContent, selector);
        return text === expected;
      };
      await eventually(look).catch(() => assert.equal(text, expected));
    }

    /** Hosts a game. `props` are for a page in its room "hall". */
    async function start(t, options) {
      await evaluate(() => {
        app.render(null);
        Object.assign(app.seen, { commits: {}, said: [] });
      });
      const heroes = await hostHeroes(t, server, options);
      const props = (more) => ({ url: server.wsUrl, options: { game: heroes.game, room: "hall", ...more } });
      t.after(() => assert.deepEqual(tab.problems.splice(0), []));
      return Object.assign(heroes, { props });
    }

    async function play(t, options) {
      const heroes = await start(t, options);
      await render(heroes.props());
      await shows("#own", '"Ann"');
      return heroes;
    }

    it("take one seat, keep it through renders and changes of settings, and leave none", async (t) => {
      const { props, log } = await play(t, { capacity: 1 });
      const { game, room } = props().options;
      await render({ ...props(), options: { room, game, filter: undefined } });
      await render(props({ seat: "", smoothing: { method: "lerp" }, network: { latencyMs: 150 } }));
      const isSlow = () => {
        const { client } = app.seen.status;
        // Pings travel with what a client sends.
        client.send("say");
        return client.stats.roundTripMs > 150;
      };
      await eventually(() => evaluate(isSlow), { intervalMs: 100 });
      assert.deepEqual(log, ["join hall"]);

      await render(null);
      await eventually(() => log.length > 1);
      assert.deepEqual(log, ["join hall", "leave hall"]);
    });

    it("render only the selections that have changed, with no sample loop", async (t) => {
      const { world, players } = await play(t);
      const hero = world.at(players[0].avatar);
      await evaluate(() => Object.assign(app.seen, { commits: {} }));
      for (const x of [1, 2]) {
        hero.position.x = x;
        await shows("#x", String(x));
      }
      hero.bag.push("rope");
      await shows("#bag", '["rope"]');
      hero.marks.set("camp", 1);
      await shows("#marks", '[["camp",1]]');
      const { id } = world.spawn("hero", { name: "Bea" });
      await shows("#names", '[{"name":"Ann"},{"name":"Bea"}]');
      players[0].avatar = id;
      await shows("#own", '"Bea"');

      assert.deepEqual(await evaluate(() => app.seen.commits), {
        x: ["1", "2"],
        bag: ['["rope"]'],
        marks: ['[["camp",1]]'],
        names: ['[{"name":"Ann"},{"name":"Bea"}]'],
        own: ['"Bea"'],
      });
    });

    it("give events to the latest listener, and leave a sample loop all that is its own", async (t) => {
      const { world, props } = await play(t);
      await render({ ...props(), prefix: "new " });
      world.spawn("hero", { name: "Bea" });
      world.broadcast("say", { text: "hi" });
      await shows("#names", '[{"name":"Ann"},{"name":"Bea"}]');

      const drawn = [];
      await eventually(async () => {
        const draw = () => {
          const { spawned, events } = app.seen.status.client.sample();
          return [...spawned.map(({ name }) => name), ...events.map(({ text }) => text)];
        };
        return drawn.push(...(await evaluate(draw))) >= 3;
      });
      assert.deepEqual(drawn, ["Ann", "Bea", "hi"]);
      assert.deepEqual(await evaluate(() => app.seen.said), ["new hi"]);
    });

    it("catch up when a component selects again after none has", async (t) => {
      const { world, players, props } = await play(t);
      await render({ ...props(), show: [] });
      world.despawn(players[0].avatar);
      world.spawn("hero", { name: "Bea" });
      await render(props());
      await shows("#names", '[{"name":"Bea"}]');
    });

    it("change rooms without showing the last room's state, and leave when the options go", async (t) => {
      const { props, log } = await play(t);
      const textAfter = (given) => {
        app.render(given);
        return document.querySelector("main").textContent;
      };
      assert.equal(await evaluate(textAfter, props({ room: "cellar" })), "connecting");
      await shows("#title", '"cellar"');
      assert.equal(await evaluate(textAfter, { ...props(), options: null }), "closed");
      await eventually(() => log.length === 4);
      assert.deepEqual(log.sort(), ["join cellar", "join hall", "leave cellar", "leave hall"]);
    });

    it("give up the seat when unmounted while connecting", async (t) => {
      const { props, log } = await start(t);
      await render(props({ network: { latencyMs: 1000 } }));
      await eventually(() => log.length === 1);
      await render(null);
      await eventually(() => log.length === 2, { timeoutMs: 15_000 });
      assert.deepEqual(log, ["join hall", "leave hall"]);
    });

    it("report a refusal, and unfit options", async (t) => {
      const { props } = await start(t);
      const failure = () => evaluate(() => [app.seen.status.error.name, app.seen.status.closure?.code]);
      await render(props({ mustExist: true }));
      await shows("h1", "closed");
      assert.deepEqual(await failure(), ["ConnectionError", CloseCode.roomNotFound]);
      await render(props({ rooom: "hall" }));
      await shows("h1", "closed");
      assert.deepEqual(await failure(), ["TypeError", undefined]);
    });

    it("show a lost connection, and the state after it is resumed", async (t) => {
      const heroes = await start(t);
      const relay = await startRelay(t, server);
      await render({ ...heroes.props(), url: relay.wsUrl });
      await shows("#title", '"hall"');
      relay.cut();
      await shows("h1", "reconnecting");
      heroes.world.room.title = "later";
      relay.mend();
      await shows("#title", '"later"');
      await shows("h1", "joined");
      assert.deepEqual(heroes.log, ["join hall"]);
      await render(null);
      // Chromium itself logs each socket that fails.
      tab.problems = tab.problems.filter((problem) => !problem.startsWith("WebSocket connection to"));
    });

    it("keep the last state after a kick, even for a new component, and join again on demand", async (t) => {
      const { world, players, props } = await play(t);
      world.room.title = "over";
      world.kick(players[0].id, "bye");
      await shows("h1", "closed");
      assert.deepEqual(await evaluate(() => app.seen.status.closure), {
        code: CloseCode.kicked,
        reason: "bye",
      });
      await render({ ...props(), show: [] });
      await render(props());
      await shows("#title", '"over"');

      await evaluate(() => app.seen.status.reconnect());
      await shows("h1", "joined");
      assert.equal(players.length, 2);
    });

    it("render on a server with no connection, and hydrate cleanly", async (t) => {
      const { props, log } = await start(t);
      const input = await bundle(onServer, { alias, platform: "node", format: "cjs" });
      const env = { PROPS: JSON.stringify(props()) };
      const html = execFileSync(process.execPath, { input, env, encoding: "utf8", timeout: 60_000 });
      assert.match(html, /^<h1>connecting<\/h1><p id="title"><\/p>/);

      const { page, problems } = await openBundle(t, browser, server, await bundle(inBrowser, { alias }));
      await page.evaluate((given) => app.hydrate(...given), [html, props()]);
      await page.locator("#own", { hasText: "Ann" }).waitFor();
      assert.deepEqual([problems, log], [[], ["join hall"]]);
    });
  });
}

describe("the recipe for React", () => {
  const recipe = recipeFor("tickwire/react");

  it("has no type errors", () => {
    const file = join(root, "build/snippets/scoreboard.tsx");
    mkdirSync(join(file, ".."), { recursive: true });
    writeFileSync(file, recipe);
    const settings = {
      strict: true,
      types: [],
      skipLibCheck: true,
      target: "es2022",
      module: "preserve",
      jsx: "react-jsx",
    };
    const program = ts.createProgram([file], ts.convertCompilerOptionsFromJson(settings, root).options);
    assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({})), "");
  });

  it("lists the arena's fighters", async (t) => {
    const code = await bundle(
      `${recipe}
      import { createRoot } from "react-dom/client";
      createRoot(document.querySelector("main")).render(<Scoreboard room="hall" />);`,
      {
        alias: { react: join(root, "node_modules/react"), "react-dom": join(root, "node_modules/react-dom") },
      },
    );
    const { page, problems } = await openBundle(t, browser, server, code);
    assert.match(await page.getByRole("listitem").first().innerText(), /^.+: \d+$/);
    assert.deepEqual(problems, []);
  });
});
