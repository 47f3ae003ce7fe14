// Tickwire's side, which is the program built from measure.cpp.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const program = fileURLToPath(new URL("../../../build/tests/bin/bench_bytes", import.meta.url));

/**
 * Figures of all snapshots but the first: how many entities and chunks one has, and what each entity costs.
 * The program reads three sizes, then every number of the scene.
 */
export function measureTickwire({ snapshots, viewRadius }) {
  const sizes = [snapshots.length, snapshots[0].length, viewRadius];
  const input = [sizes, ...snapshots].map((numbers) => numbers.flat().join(" ")).join("\n");
  const totals = JSON.parse(execFileSync(program, { input, stdio: "pipe" }));
  const entities = totals.entities / (snapshots.length - 1);
  return {
    entities,
    chunks: totals.chunks / (snapshots.length - 1),
    payloadBytes: totals.payloadBytes / totals.entities,
    framedBytes: totals.framedBytes / totals.entities,
    encodeNs: totals.encodeNs / entities,
    decodeNs: totals.decodeNs / entities,
  };
}
