import { useEffect } from "react";
import * as check from "../checks.js";
import type { Client, Game, GameEvent } from "../index.js";
import { useLatest } from "./use-latest.js";

/** Calls the latest `listener` with each event of one kind, as it arrives. Scenes still get the events too. */
export function useGameEvent<G extends Game, Kind extends keyof G["events"] & string>(
  client: Client<G> | null | undefined,
  kind: Kind,
  listener: (event: GameEvent<G, Kind>) => void,
): void {
  check.expect(typeof listener === "function", "the listener", "a function", listener);
  const latest = useLatest(listener);
  useEffect(() => client?.on("event", kind, (event) => latest.current(event)), [client, kind, latest]);
}
