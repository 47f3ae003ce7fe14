// What tells the command to stop.

import { readFileSync } from "node:fs";
import process from "node:process";

const watchEveryMs = 200;

/** Undefined unless the process is `sh -c`, and the system has /proc. */
function parentOfShell(pid: number): string | undefined {
  try {
    if (readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0")[1] !== "-c") return undefined;
    return /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

/** Whether npm, npx or the like is waiting for this command. A script that ends in & means to leave it running. */
function isPackageScript(): boolean {
  return /\btickwire\b[^&]*$/.test(process.env.npm_lifecycle_script ?? "");
}

/** npm runs a script through a shell, which passes on no signal, and outlives an npm that is killed. */
function watchParent(onGone: () => void): void {
  const parent = process.ppid;
  const grandparent = parentOfShell(parent);
  const timer = setInterval(() => {
    if (process.ppid === parent && (!grandparent || parentOfShell(parent) === grandparent)) return;
    clearInterval(timer);
    onGone();
  }, watchEveryMs);
  timer.unref();
}

/** Calls `listener` for each signal to stop. The end of an npm that waits for this command counts as SIGTERM. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => listener(signal));
  if (isPackageScript()) watchParent(() => listener("SIGTERM"));
}
