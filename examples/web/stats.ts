import { type Client, type Game, showStats } from "tickwire";
import { isForControl } from "./dom.js";

/** Lets the I key toggle the statistics overlay, which starts out shown if the address has `?stats`. */
export function offerStats<G extends Game>(client: Client<G>): void {
  let hide: (() => void) | undefined;
  const toggle = () => {
    hide?.();
    hide = hide ? undefined : showStats(client);
  };
  if (new URLSearchParams(location.search).has("stats")) toggle();
  addEventListener("keydown", (event) => {
    if (isForControl(event)) return;
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    if (key.toLowerCase() === "i" && !(repeat || ctrlKey || metaKey || altKey)) toggle();
  });
}
