// The project's own Vite, and as much of its API as we use.

import type { Server } from "node:http";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Failure } from "../failure.js";

/** A module runner's question to Vite. For `fetchModule`, `data` is the module, its importer and options. */
export interface Invocation {
  readonly data: { readonly name: string; readonly data: readonly [string?, string?, object?] };
}

export type Answer = { result: unknown } | { error: unknown };

export interface Environment {
  readonly moduleGraph: {
    getModulesByFile(file: string): Set<unknown> | undefined;
    onFileChange(file: string): void;
    invalidateAll(): void;
  };
  readonly hot: {
    handleInvoke(invocation: Invocation): Promise<Answer>;
    send(event: string, data: unknown): void;
    send(message: { type: "full-reload" }): void;
    on(
      event: string,
      listener: (data: unknown, client: { send(event: string, data: unknown): void }) => void,
    ): void;
  };
  reloadModule(module: unknown): Promise<void>;
}

export interface ViteServer {
  readonly config: { readonly server: { readonly host?: string | boolean } };
  readonly environments: { readonly client: Environment; readonly ssr: Environment };
  readonly httpServer: Server;
  readonly middlewares: {
    use(handler: (request: unknown, response: unknown, next: () => void) => void): void;
  };
  readonly resolvedUrls: { readonly local: string[]; readonly network: string[] };
  listen(): Promise<unknown>;
}

export interface ModuleRunnerModule {
  ModuleRunner: new (
    options: { hmr: false; transport: { invoke(invocation: Invocation): Promise<Answer> } },
    evaluator: unknown,
  ) => { import(file: string): Promise<object> };
  ESModulesEvaluator: new () => unknown;
}

export interface Vite {
  createServer(config: object): Promise<ViteServer>;
  /** The URL of its ModuleRunnerModule. */
  readonly runnerUrl: string;
}

export async function importVite(): Promise<Vite> {
  const require = createRequire(resolve("package.json"));
  let runnerUrl: URL;
  try {
    runnerUrl = pathToFileURL(require.resolve("vite/module-runner"));
  } catch {
    throw new Failure("dev needs Vite 6 or later in this project: npm install --save-dev vite");
  }
  // Resolving "vite" itself in this way would give Vite 6's deprecated CommonJS build.
  const { createServer } = await import(new URL("index.js", runnerUrl).href);
  return { createServer, runnerUrl: runnerUrl.href };
}
