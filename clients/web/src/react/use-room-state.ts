import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import * as check from "../checks.js";
import type { Client, Game } from "../index.js";
import { isDeepEqual } from "./equal.js";
import { type RoomState, RoomStore } from "./room-store.js";

const nothing = () => undefined;
const subscribeToNothing = () => nothing;

/**
 * Selects from the room's newest state, and renders again only when the selection differs. By default it is compared
 * by content, so `select` may be inline and build new arrays and objects. The result is undefined on a server, without
 * a client, and for a moment after the first component has mounted.
 */
export function useRoomState<G extends Game, T>(
  client: Client<G> | null | undefined,
  select: (state: RoomState<G>) => T,
  isEqual: (previous: T, next: T) => boolean = isDeepEqual,
): T | undefined {
  check.expect(!client || typeof client.on === "function", "client", "a Client", client);
  check.expect(typeof select === "function", "select", "a function", select);
  const store = client ? RoomStore.of(client as unknown as Client) : undefined;
  const rendered = useRef<T | undefined>(undefined);

  const getSelection = useMemo(() => {
    let selectedFrom: RoomState | undefined;
    // A new selector starts from what was rendered, so that an equal selection keeps its identity.
    let selection = rendered.current;
    return () => {
      const state = store?.state;
      if (!state) return undefined;
      if (state !== selectedFrom) {
        const next = select(state as unknown as RoomState<G>);
        if (selection === undefined || next === undefined || !isEqual(selection, next)) selection = next;
        selectedFrom = state;
      }
      return selection;
    };
  }, [store, select, isEqual]);

  const selection = useSyncExternalStore(store?.subscribe ?? subscribeToNothing, getSelection, nothing);
  useEffect(() => {
    rendered.current = selection;
  }, [selection]);
  return selection;
}
