import { fork } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/** Runs a script until `stop`. `answer` resolves to its next message, and `ask` first sends it one. */
export function startChild(url, args = [], node = process.execPath) {
  const script = fileURLToPath(url);
  const child = fork(script, args, {
    execPath: node,
    env: { ...process.env, NODE_ENV: "production" },
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const exited = once(child, "exit");
  async function answer() {
    const [message] = await Promise.race([once(child, "message"), exited.then(() => [])]);
    if (message === undefined) throw new Error(`${basename(script)} has ended early`);
    return message;
  }
  return {
    process: child,
    answer,
    ask(message) {
      child.send(message);
      return answer();
    },
    stop() {
      child.kill("SIGKILL");
      return exited;
    },
  };
}
