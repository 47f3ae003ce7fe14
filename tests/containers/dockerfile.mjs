import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));

export const read = (path) => readFileSync(join(repository, path), "utf8");

const ownDockerfile = join(repository, "docker/Dockerfile");

/** The stages of a Dockerfile that has one instruction to a line. Each step is a keyword and its text. */
export function readStages(dockerfile = ownDockerfile) {
  const stages = [];
  for (const line of readFileSync(dockerfile, "utf8").split("\n")) {
    if (line === "" || line.startsWith("#")) continue;
    const match = /^([A-Z]+) (.*[^\\])$/.exec(line);
    assert.ok(match, `not one whole instruction: ${line}`);
    const [, keyword, text] = match;
    if (keyword === "FROM") {
      const [from, name] = text.split(" AS ");
      stages.push({ from, name, steps: [] });
    } else {
      stages.at(-1).steps.push({ keyword, text });
    }
  }
  return stages;
}

/** What the last stage says about running the image. */
export function imageSettings(dockerfile) {
  const { steps } = readStages(dockerfile).at(-1);
  const last = (keyword) => steps.findLast((step) => step.keyword === keyword).text;
  const variables = steps.filter(({ keyword }) => keyword === "ENV").flatMap(({ text }) => text.split(" "));
  return {
    user: last("USER"),
    environment: Object.fromEntries(variables.map((variable) => variable.split("="))),
    entrypoint: JSON.parse(last("ENTRYPOINT")),
    command: JSON.parse(last("CMD")),
    healthCheck: JSON.parse(last("HEALTHCHECK").split("CMD ")[1]),
  };
}
