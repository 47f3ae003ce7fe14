// frozen/ holds files of the release, at their paths in its checkout. They are never edited.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { repository } from "../containers/dockerfile.mjs";

export const frozen = join(repository, "tests/release/frozen");

/**
 * The editions of a tutorial that a test must follow: today's and the release's, or just one while their code is
 * identical. `codeIn(root)` reads the code from a checkout or from frozen/. Each edition is `{name, root, code}`.
 */
export function editionsOf(codeIn) {
  const today = { name: "today's", root: repository, code: codeIn(repository) };
  const released = { name: "the release's", root: frozen, code: codeIn(frozen) };
  if (!isDeepStrictEqual(today.code, released.code)) return [today, released];
  return [{ ...today, name: "today's and the release's" }];
}

/** The contents of a Markdown text's fenced blocks in one language. */
export function blocksIn(markdown, language) {
  const fenced = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return Array.from(markdown.matchAll(fenced), ([, code]) => code);
}

/** The files under a folder, as paths relative to it. */
export function filesUnder(folder) {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    return statSync(path).isDirectory() ? filesUnder(path).map((inner) => join(name, inner)) : [name];
  });
}

/** The editions of a CMake project, compared by the files that the release's has. */
export function editionsOfProject(path) {
  const files = filesUnder(join(frozen, path));
  const textAt = (place) => existsSync(place) && readFileSync(place, "utf8");
  return editionsOf((root) => files.map((file) => textAt(join(root, path, file))));
}
