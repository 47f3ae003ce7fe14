// Usage: node scripts/lib/tidy.mjs BUILD_TREE FILE...
// Runs clang-tidy on the files. Nearly all of its time goes into parsing Boost, protobuf and GoogleTest, so the files of one
// target are checked together, as one translation unit.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";

const [tree, ...files] = process.argv.slice(2);
const commands = JSON.parse(readFileSync(join(tree, "compile_commands.json"), "utf8"));
const targets = new Map(
  commands.map(({ file, command }) => [file, /CMakeFiles\/(\S+?)\.dir/.exec(command)[1]]),
);

function batchesOf(paths) {
  const batches = new Map();
  for (const path of paths) {
    const target = targets.get(path) ?? path;
    batches.set(target, [...(batches.get(target) ?? []), path]);
  }
  return [...batches.values()].sort((a, b) => b.length - a.length);
}

function tidy([main, ...others]) {
  const flags = ["-w", ...others.flatMap((path) => ["-include", path])].map((flag) => `--extra-arg=${flag}`);
  return new Promise((done) => {
    execFile(
      "clang-tidy-22",
      ["-p", tree, "--quiet", ...flags, main],
      { maxBuffer: 2 ** 28 },
      (error, findings) => done(error && (findings || error.message)),
    );
  });
}

const waiting = batchesOf(files.map((file) => resolve(file)));

async function work() {
  for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
    const findings = await tidy(batch);
    if (findings?.includes("[clang-diagnostic-error]") && batch.length > 1) {
      // Two files may each have a private name that the other has too.
      console.error(
        `checking in halves, which is slower: ${findings.match(/^.*\[clang-diagnostic-error]$/m)?.[0]}`,
      );
      waiting.unshift(batch.splice(batch.length >> 1), batch);
    } else if (findings) {
      console.log(findings);
      process.exitCode = 1;
    }
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
