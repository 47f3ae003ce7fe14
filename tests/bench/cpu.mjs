import { readdirSync, readFileSync } from "node:fs";

/** A process's CPU time so far, in user space and the kernel, over all its threads. */
export function cpuMs(pid) {
  const threads = `/proc/${pid}/task`;
  const nanoseconds = (id) => Number.parseInt(readFileSync(`${threads}/${id}/schedstat`, "utf8"), 10);
  return readdirSync(threads).reduce((sum, id) => sum + nanoseconds(id) / 1e6, 0);
}
