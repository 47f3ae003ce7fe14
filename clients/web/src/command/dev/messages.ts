// What the command and a thread of rules tell each other.

import type { Problem } from "./problem.js";
import type { Answer, Invocation } from "./vite.js";

export const heartbeatMs = 500;

export interface ThreadSettings {
  /** The game's module. */
  readonly file: string;
  readonly runnerUrl: string;
  readonly serverUrl: string;
  /** Replaces the game's own. */
  readonly token: string | undefined;
}

/** The names of the rooms that had players when their rules were retired. */
export interface Handover {
  readonly moved: string[];
  /** These had no save. */
  readonly closed: string[];
}

export type Order =
  | { readonly kind: "host"; readonly hasFallback: boolean }
  | { readonly kind: "answer"; readonly id: number; readonly answer: Answer }
  | { readonly kind: "retire" };

export type News =
  | { readonly kind: "invoke"; readonly id: number; readonly invocation: Invocation }
  | { readonly kind: "hosted" }
  | { readonly kind: "heartbeat" }
  | { readonly kind: "restored"; readonly room: string }
  /** Unless `isFatal`, one room has closed, and the thread goes on. */
  | { readonly kind: "failed"; readonly problem: Problem; readonly isFatal: boolean }
  | { readonly kind: "retired"; readonly handover: Handover };
