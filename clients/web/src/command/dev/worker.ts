// The thread that hosts one revision of the rules. Their modules, timers and sockets end with it.

import process from "node:process";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { routeUrl } from "../../connection/http.js";
import { type Host, hostPlan } from "../../host/host.js";
import type { RoomObserver } from "../../host/observer.js";
import { planOf } from "../../host/plan.js";
import type { World } from "../../rules/rules.js";
import { gameIn } from "../game-module.js";
import { keepLostValues } from "./lost-values.js";
import { type Handover, heartbeatMs, type News, type Order, type ThreadSettings } from "./messages.js";
import { type Problem, problemOf } from "./problem.js";
import type { Answer, Invocation, ModuleRunnerModule } from "./vite.js";

const { file, runnerUrl, serverUrl, token } = workerData as ThreadSettings;
const { ModuleRunner, ESModulesEvaluator }: ModuleRunnerModule = await import(runnerUrl);
const port = parentPort as MessagePort;
const tell = (news: News) => port.postMessage(news);

const invocations: ((answer: Answer) => void)[] = [];
let hosted: Host | undefined;
/** Set once the rules are being retired. */
let handover: Handover | undefined;

/** To the server this is a host that has crashed, whose rooms go on from their last saves. */
function die(problem: Problem): never {
  tell({ kind: "failed", problem, isFatal: true });
  process.exit(1);
}

function invoke(invocation: Invocation): Promise<Answer> {
  return new Promise((resolve) => tell({ kind: "invoke", id: invocations.push(resolve) - 1, invocation }));
}

async function hostGame(hasFallback: boolean): Promise<void> {
  const runner = new ModuleRunner({ hmr: false, transport: { invoke } }, new ESModulesEvaluator());
  const game = gameIn(await runner.import(file));
  const plan = planOf({ ...game, token: token ?? game.token });
  const observer: RoomObserver = {
    handleRestore: (room) => tell({ kind: "restored", room }),
    handleFailure(room, cause) {
      if (handover) return;
      const problem = problemOf(cause, `the room ${room} failed`);
      // A server that heard of the failure would close the room, or set its save aside.
      if (hasFallback) die(problem);
      tell({ kind: "failed", problem, isFatal: false });
    },
    handleEnd(room, { goesOn, players }) {
      if (players > 0) handover?.[goesOn ? "moved" : "closed"].push(room);
    },
  };
  const warnOfLoss = (key: string) =>
    plan.definition.warn(`restore was given "${key}", but save now returns it as undefined: check restore`);
  const create = (world: World) => keepLostValues(plan.definition.create(world), warnOfLoss);
  const definition = { ...plan.definition, create, observer };
  hosted = await hostPlan(routeUrl(serverUrl, "ws", "host"), { ...plan, definition });
  tell({ kind: "hosted" });
  setInterval(() => tell({ kind: "heartbeat" }), heartbeatMs);
}

async function retire(): Promise<void> {
  handover = { moved: [], closed: [] };
  await hosted?.stop();
  tell({ kind: "retired", handover });
  process.exit(0);
}

process.on("uncaughtException", (error) => die(problemOf(error)));
port.on("message", (order: Order) => {
  if (order.kind === "host") hostGame(order.hasFallback).catch((error) => die(problemOf(error)));
  else if (order.kind === "answer") invocations[order.id]?.(order.answer);
  else void retire();
});
