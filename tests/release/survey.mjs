// Lists the names that a built checkout offers. record.mjs surveys the release, and names.test.mjs today's build.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { outputOf } from "../containers/processes.mjs";
import { startNats } from "../support/nats.mjs";
import { startCommand, whenReady } from "../support/server.mjs";

const programIn = (tree) => join(tree, "build/bin/tickwire");

/** Such as "watch --method", "watch --method lerp" and "watch --method TICKWIRE_METHOD". */
async function flags(tree) {
  const helpOf = (...command) => outputOf([programIn(tree), ...command, "--help"]);
  const flagsIn = (help) =>
    [...help.matchAll(/^ {2}(?:-\w,)?(--[\w-]+)(.*)/gm)].flatMap(([, flag, details]) => {
      const choices = /\{(.*?)\}/.exec(details)?.[1].split(",") ?? [];
      const variables = details.match(/(?<=Env:)\w+/) ?? [];
      return [flag, ...[...choices, ...variables].map((word) => `${flag} ${word}`)];
    });
  const help = await helpOf();
  const names = flagsIn(help);
  for (const [command] of help.split("Subcommands:")[1].matchAll(/(?<=^ {2})\w+/gm)) {
    names.push(...flagsIn(await helpOf(command)).map((name) => `${command} ${name}`));
  }
  return names;
}

/** The columns of `watch`, and the keys of the report of `bots`. */
async function outputs(tree) {
  const server = await startCommand("serve", [], { executable: programIn(tree) });
  const run = (command, ...more) =>
    outputOf([programIn(tree), command, server.wsUrl, "--game", "arena", "--seconds", "0.2", ...more]);
  const [csv, json] = await Promise.all([run("watch"), run("bots", "--json")]).finally(() => server.stop());
  return [`watch ${csv.split("\n")[0]}`, ...Object.keys(JSON.parse(json)).map((key) => `bots ${key}`)];
}

/** Such as "serve tickwire_gateway_rooms gauge", and each series with its labels. */
async function metrics(tree) {
  const nats = await startNats();
  const flagsOf = { serve: [], gateway: ["--nats", nats.url], simulation: ["--nats", nats.url] };
  const start = ([command, more]) =>
    startCommand(command, ["--threads", "2", ...more], { executable: programIn(tree) });
  const servers = await Promise.all(Object.entries(flagsOf).map(start));
  try {
    const scrape = async (server) => (await fetch(`${(await whenReady(server)).adminUrl}/metrics`)).text();
    const pages = await Promise.all(servers.map(scrape));
    return Object.keys(flagsOf).flatMap((command, index) =>
      pages[index].match(/(?<=^# TYPE ).*|^\w+(\{.*\})?/gm).map((name) => `${command} ${name}`),
    );
  } finally {
    await Promise.all([...servers.map((server) => server.stop("SIGKILL")), nats.stop()]);
  }
}

const entryPoints = { tickwire: "index", "tickwire/host": "host/index" };
const distIn = (tree) => join(tree, "clients/web/dist");

/** Such as "tickwire Client", "tickwire Client.sample" and "tickwire Method.lerp". */
function types(tree) {
  const fileOf = (module) => join(distIn(tree), `${module}.d.ts`);
  const options = { module: ts.ModuleKind.NodeNext, lib: ["lib.es2022.d.ts"], types: [], strict: true };
  const program = ts.createProgram(Object.values(entryPoints).map(fileOf), options);
  const checker = program.getTypeChecker();
  function membersOf(type) {
    if (type.isUnion()) return type.types.filter((part) => part.isStringLiteral()).map(({ value }) => value);
    const hasProperties = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    return hasProperties ? type.getProperties().map(({ name }) => name) : [];
  }
  return Object.entries(entryPoints).flatMap(([entry, module]) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(fileOf(module))))
      .flatMap((symbol) => {
        const members = membersOf(checker.getDeclaredTypeOfSymbol(symbol));
        return [symbol.name, ...members.map((member) => `${symbol.name}.${member}`)].map(
          (name) => `${entry} ${name}`,
        );
      }),
  );
}

/** What the npm package has at run time, such as "tickwire connect" and "tickwire CloseCode.kicked 4009". */
async function values(tree) {
  const names = [];
  for (const [entry, module] of Object.entries(entryPoints)) {
    const exported = await import(pathToFileURL(join(distIn(tree), `${module}.js`)));
    const codes = Object.entries(exported.CloseCode).map(([name, code]) => `CloseCode.${name} ${code}`);
    names.push(...[...Object.keys(exported), ...codes].map((name) => `${entry} ${name}`));
  }
  return names;
}

export const surveys = {
  "commands, flags and variables": flags,
  "columns and keys of the tools": outputs,
  metrics,
  "npm types": types,
  "npm values": values,
};
