// Builds docker/Dockerfile with a folder for each stage. It knows only the instructions that the file uses.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import dockerignore from "@balena/dockerignore";
import { read, readStages, repository } from "./dockerfile.mjs";

const runTimeKeywords = ["USER", "ENV", "EXPOSE", "HEALTHCHECK", "ENTRYPOINT", "CMD"];
const searchPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

const run = ([file, ...args]) => execFileSync(file, args, { stdio: ["ignore", 2, 2] });

/** The command line that runs `command` with `root` as its root folder, and no variables but those given. */
export function inside(root, command, { directory = "/", user = "0:0", environment = {} } = {}) {
  const [uid, gid] = user.split(":");
  const variables = Object.entries({ PATH: searchPath, ...environment }).map((pair) => pair.join("="));
  return [
    ...[
      "unshare",
      "--mount-proc",
      `--root=${root}`,
      `--wd=${directory}`,
      `--setuid=${uid}`,
      `--setgid=${gid}`,
    ],
    ...["/usr/bin/env", "-i", ...variables, ...command],
  ];
}

/** Like debian:12-slim: the required packages, without their manuals and translations. */
function bootstrap(root) {
  const omitted = ["doc", "info", "locale", "man"].map(
    (name) => `--dpkgopt=path-exclude=/usr/share/${name}/*`,
  );
  run(["mmdebstrap", "--quiet", "--variant=minbase", ...omitted, "bookworm", root]);
}

function copyContext(context) {
  const rules = dockerignore({ ignorecase: false }).add(read(".dockerignore"));
  const visit = (folder) => {
    for (const entry of readdirSync(join(repository, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) visit(path);
      else if (!rules.ignores(path)) cpSync(join(repository, path), join(context, path));
    }
  };
  visit("");
}

/** A source that ends in a slash, or is ".", gives its contents. */
function copy(sources, from, destination) {
  for (const source of sources) {
    const name = /(^\.|\/)$/.test(source) ? "" : basename(source);
    cpSync(join(from, source), join(destination, name), { recursive: true });
  }
}

/** Runs a step as this machine reaches the registries: through its proxy, trusting its certificates. */
function runStep(text, { root, directory }) {
  const environment = { HOME: "/root" };
  for (const name of ["http_proxy", "https_proxy", "no_proxy"]) {
    if (process.env[name]) environment[name] = process.env[name];
  }
  if (process.env.NODE_EXTRA_CA_CERTS) {
    environment.NODE_EXTRA_CA_CERTS = "/run/extra-ca.pem";
    cpSync(process.env.NODE_EXTRA_CA_CERTS, join(root, "run/extra-ca.pem"), { dereference: true });
  }
  run(inside(root, ["/bin/sh", "-c", text], { directory, environment }));
}

/** Builds every stage under `workspace`, and returns the root folder of the last. */
export function buildImage(workspace) {
  const context = join(workspace, "context");
  copyContext(context);

  const built = new Map();
  for (const { from, name = "image", steps } of readStages()) {
    const stage = { directory: "/", ...built.get(from), root: join(workspace, name) };
    console.error(`==> FROM ${from}`);
    if (built.has(from)) run(["cp", "--archive", built.get(from).root, stage.root]);
    else if (from === "debian:12-slim") bootstrap(stage.root);
    else assert.fail(`no folder can stand in for ${from}`);

    for (const { keyword, text } of steps) {
      console.error(`==> ${keyword} ${text}`);
      if (keyword === "WORKDIR") {
        stage.directory = resolve(stage.directory, text);
        mkdirSync(join(stage.root, stage.directory), { recursive: true });
      } else if (keyword === "COPY") {
        const [, origin, sources, folder] = /^(?:--from=(\S+) )?(.+) (\S*\/)$/.exec(text);
        const destination = join(stage.root, resolve(stage.directory, folder));
        copy(sources.split(" "), origin ? built.get(origin).root : context, destination);
      } else if (keyword === "RUN") {
        runStep(text, stage);
      } else {
        assert.ok(runTimeKeywords.includes(keyword), `unknown instruction ${keyword}`);
      }
    }
    built.set(name, stage);
  }
  return built.get("image").root;
}
