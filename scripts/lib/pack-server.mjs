// Lays out the npm package tickwire-server: the program, the libraries that Node does not need itself, and the pages.

import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";

const output = (file, ...args) => execFileSync(file, args, { encoding: "utf8", maxBuffer: 2 ** 28 });

/** glibc, and GCC's runtime. Debian 12's copy of that would need a newer glibc than Ubuntu 22.04 has. */
const systemLibrary = /^lib(c|m|dl|pthread|rt|resolv|stdc\+\+|gcc_s)\.so/;
/** Not /etc/ssl, where the building machine's own authorities are. */
const authorities = "/usr/share/ca-certificates/mozilla";

function librariesOf(program) {
  const found = [...output("ldd", program).matchAll(/^\s*(\S+) => (\S+)/gm)];
  return found.map(([, name, path]) => ({ name, path })).filter(({ name }) => !systemLibrary.test(name));
}

function newestGlibcIn(files) {
  const minors = [...output("objdump", "-p", ...files).matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => minor);
  return `2.${Math.max(...minors)}`;
}

/** dpkg knows a file under /lib or under /usr/lib, though they are one folder. */
function debianPackagesOf(paths) {
  const patterns = paths.map((path) => `*${realpathSync(path).replace(/^\/usr/, "")}`);
  return [...new Set(output("dpkg-query", "--search", ...patterns).match(/^[^:]+/gm))].sort();
}

/** Copies each package's notice, and the licences that it refers to. */
function copyNotices(packages, folder) {
  for (const name of packages) {
    const file = `/usr/share/doc/${name}/copyright`;
    if (!existsSync(file))
      throw new Error(`${name} cannot be bundled without its notice, ${file}, which dpkg has left out`);
    const notice = readFileSync(file, "utf8");
    writeFileSync(join(folder, `${name}.txt`), notice);
    for (const [path] of notice.matchAll(/\/usr\/share\/common-licenses\/[\w.+-]*\w/g)) {
      if (existsSync(path)) writeFileSync(join(folder, basename(path)), readFileSync(path));
    }
  }
}

function readme(glibc, packages) {
  const format = ["Package", "source:Package", "source:Version"].map((field) => `| \${${field}} `).join("");
  return `# tickwire-server

Tickwire's server for Linux on ${process.arch}, with glibc ${glibc} or later. Install it beside the package \`tickwire\`, whose
command runs it: \`npx tickwire serve\`.

It holds code and data from these Debian packages. Their notices are in \`licenses/\`, and their sources at
https://snapshot.debian.org.

| Package | Source | Version |
| --- | --- | --- |
${output("dpkg-query", "--show", "--showformat", `${format}|\n`, ...packages)}`;
}

/** Fills the empty folder `stage` from the build tree. */
export function stageServer(stage, version) {
  const [built, program] = ["build/bin/tickwire", join(stage, "bin/tickwire")];
  for (const folder of ["bin", "lib", "licenses"]) mkdirSync(join(stage, folder));
  output("strip", "-o", program, built);
  // An RPATH, unlike a RUNPATH, also serves the libraries' own libraries, and comes before LD_LIBRARY_PATH.
  output("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", program);
  const libraries = librariesOf(built);
  // Under the name that the loader asks for, because npm drops symbolic links.
  for (const { name, path } of libraries) cpSync(realpathSync(path), join(stage, "lib", name));

  cpSync("build/share/tickwire/web", join(stage, "share/tickwire/web"), { recursive: true });
  const certificates = readdirSync(authorities).map((name) => readFileSync(join(authorities, name), "utf8"));
  writeFileSync(join(stage, "share/ca-certificates.crt"), certificates.join("\n"));

  const paths = libraries.map(({ path }) => path);
  const headerOnly = ["libboost1.81-dev", "libcli11-dev"];
  const packages = [...debianPackagesOf(paths), ...headerOnly, "ca-certificates"];
  copyNotices(packages, join(stage, "licenses"));
  cpSync("LICENSE", join(stage, "LICENSE"));

  const glibc = newestGlibcIn([program, ...paths]);
  writeFileSync(join(stage, "README.md"), readme(glibc, packages));
  const manifest = {
    name: "tickwire-server",
    version,
    description: "Tickwire's server for Linux, which the command of the package tickwire runs",
    license: "SEE LICENSE IN README.md",
    // Not `os` and `cpu`: on other systems it is installed all the same, for Docker to run.
    runsOn: { arch: process.arch, glibc },
  };
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
