import { problemOf } from "./problem.js";
import type { Answer, Environment, Invocation } from "./vite.js";

/** The rules as of one save. It keeps each module that Vite has compiled, so it can run again after the files change. */
export class Revision {
  readonly #compiler: Environment;
  readonly #answers = new Map<string, Promise<Answer>>();

  constructor(compiler: Environment) {
    this.#compiler = compiler;
  }

  answer(invocation: Invocation): Promise<Answer> {
    const [module, importer] = invocation.data.data;
    const key = JSON.stringify([invocation.data.name, module, importer]);
    const answer = this.#answers.get(key) ?? this.#compile(invocation);
    this.#answers.set(key, answer);
    return answer;
  }

  async #compile(invocation: Invocation): Promise<Answer> {
    const answer = await this.#compiler.hot.handleInvoke(invocation);
    if ("error" in answer) return { error: problemOf(answer.error) };
    // No module is to run twice in one thread, even if its file has changed meanwhile.
    return { result: Object.assign(answer.result as object, { invalidate: false }) };
  }
}
