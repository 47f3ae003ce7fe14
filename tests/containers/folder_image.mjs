// Builds a Dockerfile with a folder for each stage. It knows only the instructions that ours use.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import dockerignore from "@balena/dockerignore";
import { readStages, repository } from "./dockerfile.mjs";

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

/** Like debian:12-slim: the required packages, without manuals or translations, and no waiting for the disk. */
export function bootstrap(root) {
  const omitted = ["doc", "info", "locale", "man"].map((name) => `path-exclude=/usr/share/${name}/*`);
  const notices = "path-include=/usr/share/doc/*/copyright";
  const options = [...omitted, notices, "force-unsafe-io"].map((option) => `--dpkgopt=${option}`);
  run(["mmdebstrap", "--quiet", "--variant=minbase", ...options, "bookworm", root]);
}

/** Copies a file or a folder, without the files that `rules` ignore. */
function copyTree({ root, rules }, path, target) {
  if (lstatSync(join(root, path)).isDirectory()) {
    for (const name of readdirSync(join(root, path))) {
      copyTree({ root, rules }, join(path, name), join(target, name));
    }
  } else if (!rules?.ignores(path)) {
    cpSync(join(root, path), target);
  }
}

/** The destination is a folder. A source that is one too gives its contents. */
function copyStep(text, { root, directory }, built, context) {
  const [, stage, sources, folder] = /^(?:--from=(\S+) )?(.+) (\S*\/)$/.exec(text);
  const rules = dockerignore({ ignorecase: false }).add(readFileSync(join(context, ".dockerignore"), "utf8"));
  const origin = stage ? built.get(stage) : { root: context, rules };
  for (const source of sources.split(" ")) {
    const name = lstatSync(join(origin.root, source)).isDirectory() ? "" : basename(source);
    copyTree(origin, source, join(root, resolve(directory, folder), name));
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
export function buildImage(workspace, { dockerfile, context = repository } = {}) {
  const debian = join(workspace, "debian");
  bootstrap(debian);
  const built = new Map([["debian:12-slim", { root: debian }]]);
  for (const { from, name = "image", steps } of readStages(dockerfile)) {
    const stage = { directory: "/", ...built.get(from), root: join(workspace, name) };
    console.error(`==> FROM ${from}`);
    assert.ok(built.has(from), `no folder can stand in for ${from}`);
    run(["cp", "--archive", built.get(from).root, stage.root]);

    for (const { keyword, text } of steps) {
      console.error(`==> ${keyword} ${text}`);
      if (keyword === "WORKDIR") {
        stage.directory = resolve(stage.directory, text);
        mkdirSync(join(stage.root, stage.directory), { recursive: true });
      } else if (keyword === "COPY") {
        copyStep(text, stage, built, context);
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
