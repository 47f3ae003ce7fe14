import assert from "node:assert/strict";
import { parse } from "yaml";
import { imageSettings, read } from "./dockerfile.mjs";
import { untilHealthy } from "./processes.mjs";

/** What the images that are not ours put before a command. */
const entrypoints = { nats: [], "prom/prometheus": ["prometheus"] };

/** The services of docker-compose.yml, given these settings, with what their images add. */
export function readServices(settings = {}) {
  const text = read("docker-compose.yml").replace(/\$\{(\w+):-([^}]*)\}/g, (_, name, fallback) => {
    return settings[name] ?? fallback;
  });
  const { services } = parse(text, { merge: true });
  return Object.fromEntries(Object.entries(services).map(([name, service]) => [name, withImage(service)]));
}

function withImage(service) {
  const image = service.build ? imageSettings() : { entrypoint: entrypoints[service.image.split(":")[0]] };
  return {
    ...service,
    command: [...image.entrypoint, ...service.command],
    environment: { ...image.environment, ...service.environment },
    healthCheck: service.healthcheck?.test.slice(1) ?? image.healthCheck,
  };
}

/** Like `docker compose up --wait`: each service starts when those it depends on are healthy. */
export async function up(loopback, services) {
  const starting = new Map();
  const ensure = (name) => starting.get(name) ?? starting.set(name, launch(name)).get(name);

  async function launch(name) {
    const { command, environment, healthCheck, volumes = [], depends_on: needs = {} } = services[name];
    for (const [other, { condition }] of Object.entries(needs)) {
      assert.equal(condition, "service_healthy");
      await ensure(other);
    }
    loopback.mount(name, volumes);
    const run = loopback.start(name, command, environment);
    run.isHealthy = async () => (await loopback.start(name, healthCheck, environment).ended) === 0;
    await untilHealthy(run, run.isHealthy);
    return run;
  }

  const names = Object.keys(services);
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await ensure(name)])));
}
