// Stands in for a container engine. Each container is a process on loopback, with its own command, environment
// and files, in which only host names, ports and mounted paths are replaced.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { program } from "../support/server.mjs";
import { repository } from "./dockerfile.mjs";
import { freePorts, start } from "./processes.mjs";

const knownPorts = ["4222", "8080", "8081", "8222", "9090"];
const ownHosts = ["0.0.0.0", "127.0.0.1"];
// Debian keeps nats-server in /usr/sbin.
const searchPath = `${dirname(program)}:${process.env.PATH}:/usr/sbin`;

export class Loopback {
  #folder = mkdtempSync(join(tmpdir(), "tickwire-containers-"));
  #hosts = new Map();
  #processes = [];

  static async create(names) {
    const loopback = new Loopback();
    const free = await freePorts(names.length * knownPorts.length);
    for (const name of names) {
      const ports = new Map(knownPorts.map((port) => [port, free.pop()]));
      loopback.#hosts.set(name, { ports, paths: new Map() });
    }
    return loopback;
  }

  /** The port here that stands for a container's port. */
  port(name, port) {
    const mapped = this.#hosts.get(name)?.ports.get(String(port));
    assert.ok(mapped, `nothing is known at ${name}:${port}`);
    return mapped;
  }

  fetch(name, port, path) {
    return fetch(`http://127.0.0.1:${this.port(name, port)}${path}`);
  }

  /** Gives the container its volumes: an empty folder for a named one, or else a translated copy. */
  mount(name, volumes) {
    const mounts = volumes.map((volume) => volume.split(":"));
    const { paths } = this.#hosts.get(name);
    for (const [, target] of mounts) paths.set(target, join(this.#folder, name, target));
    for (const [source, target] of mounts) {
      if (source.startsWith("./")) this.#copy(name, join(repository, source), paths.get(target));
      else mkdirSync(paths.get(target), { recursive: true });
    }
  }

  /** Runs a command as if in the container. */
  start(name, command, environment) {
    const env = { PATH: searchPath };
    for (const [key, value] of Object.entries(environment)) {
      env[key] = key.endsWith("_PORT") ? this.port(name, value) : this.#translate(name, value);
    }
    const words = command.map((word) => this.#translate(name, word));
    this.#processes.push(start(words, env));
    return this.#processes.at(-1);
  }

  async close() {
    await Promise.allSettled(this.#processes.map((run) => run.stop("SIGKILL")));
    rmSync(this.#folder, { recursive: true });
  }

  #copy(name, source, target) {
    if (statSync(source).isDirectory()) {
      for (const file of readdirSync(source)) this.#copy(name, join(source, file), join(target, file));
    } else {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, this.#translate(name, readFileSync(source, "utf8")));
    }
  }

  #translate(name, text) {
    const paths = [...this.#hosts.get(name).paths];
    return text
      .replace(/([\w.-]+):(\d+)(?=["/\s]|$)/g, (_address, host, port) => {
        return `127.0.0.1:${this.port(ownHosts.includes(host) ? name : host, port)}`;
      })
      .replaceAll("0.0.0.0", "127.0.0.1")
      .replace(/(?<=^|[="])\/[\w./-]+/g, (path) => {
        const mount = paths.find(([target]) => `${path}/`.startsWith(`${target}/`));
        return mount ? path.replace(...mount) : path;
      });
  }
}
