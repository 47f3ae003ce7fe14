import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { parseAllDocuments } from "yaml";
import { program } from "../support/server.mjs";
import { readServices, up } from "./compose.mjs";
import { imageSettings, read } from "./dockerfile.mjs";
import { Loopback } from "./loopback.mjs";
import { assertPlayable, untilHealthy } from "./processes.mjs";

const manifest = parseAllDocuments(read("docker/kubernetes.yml")).map((document) => document.toJS());
const deployments = manifest.filter(({ kind }) => kind === "Deployment");
const service = manifest.find(({ kind }) => kind === "Service");

// The manifest brings no NATS, so the compose file lends its own.
const compose = readServices();
const secrets = { tickwire: { "nats-url": compose.gateway.environment.TICKWIRE_NATS } };

const containerOf = (deployment) => deployment.spec.template.spec.containers[0];
const selects = (selector, deployment) =>
  Object.entries(selector).every(([key, value]) => deployment.spec.template.metadata.labels[key] === value);

function startPod(loopback, { name, args, env, ports }) {
  const image = imageSettings();
  const environment = { ...image.environment };
  for (const { name: variable, value, valueFrom } of env) {
    const source = valueFrom?.secretKeyRef;
    const given = value ?? secrets[source.name][source.key];
    if (given !== undefined || !source.optional) environment[variable] = given;
  }
  const pod = loopback.start(name, [...image.entrypoint, ...args], environment);
  pod.port = (portName) => loopback.port(name, ports.find((port) => port.name === portName).containerPort);
  /** The status of the answer, or undefined if there is none. */
  pod.probe = ({ httpGet }) =>
    fetch(`http://127.0.0.1:${pod.port(httpGet.port)}${httpGet.path}`).then(
      (response) => response.status,
      () => undefined,
    );
  return pod;
}

describe("the containers of docker/kubernetes.yml, as processes", () => {
  const containers = deployments.map(containerOf);
  const pods = new Map();
  let loopback;

  const untilReadiness = (container, status) => {
    const pod = pods.get(container);
    return untilHealthy(pod, async () => (await pod.probe(container.readinessProbe)) === status);
  };

  before(async () => {
    loopback = await Loopback.create(["nats", ...containers.map(({ name }) => name)]);
    for (const container of containers) pods.set(container, startPod(loopback, container));
  });
  after(() => loopback.close());

  it("are selected by their own deployments alone", () => {
    for (const own of deployments) {
      assert.deepEqual(
        deployments.filter((other) => selects(own.spec.selector.matchLabels, other)),
        [own],
      );
    }
  });

  it("are alive but unready until NATS starts", async () => {
    for (const [container, pod] of pods) {
      await untilReadiness(container, 503);
      assert.equal(await pod.probe(container.livenessProbe), 200);
    }
    await up(loopback, { nats: compose.nats });
    for (const container of containers) await untilReadiness(container, 200);
  });

  const [routed] = deployments.filter((each) => selects(service.spec.selector, each)).map(containerOf);

  it("can be played through the service's port", async () => {
    const port = pods.get(routed).port(service.spec.ports[0].targetPort);
    await assertPlayable(port, (args) => [program, ...args]);
  });

  it("stop cleanly, the gateway turning unready while it still answers", async () => {
    pods.get(routed).child.kill("SIGTERM");
    await untilReadiness(routed, 503);
    assert.equal(await pods.get(routed).ended, 0);
    for (const pod of pods.values()) assert.equal(await pod.stop(), 0, pod.err);
  });
});
