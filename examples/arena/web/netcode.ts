import type { Client, Step } from "tickwire";
import { find, setText } from "../../web/dom.js";
import { keepOverReloads } from "../../web/storage.js";
import type { Arena } from "./game.js";

/** Each message's jitter, as a share of the added round trip. */
const jitterShare = 0.2;

/** Calls `apply` now, with the values from before a reload, and on each change. */
function bind(inputs: HTMLInputElement[], apply: () => void): void {
  for (const input of inputs) {
    keepOverReloads(`arena.${input.id}`, input);
    input.addEventListener("input", apply);
  }
  apply();
}

/** The panel that adds lag and turns each netcode technique off, to show its effect. */
export class NetcodePanel {
  readonly #client: Client<Arena>;
  readonly #prediction = find<HTMLInputElement>("#prediction");
  readonly #roundTrip = find("#round-trip");
  readonly #corrections = find("#corrections");

  /** A spectator has no `step`. */
  constructor(client: Client<Arena>, step?: Step<Arena>) {
    this.#client = client;
    this.#bindLatency();
    if (step) this.#bindSwitches(step);
  }

  get isPredicting(): boolean {
    return this.#prediction.checked;
  }

  update(): void {
    const { roundTripMs, corrections } = this.#client.stats;
    setText(this.#roundTrip, `${Math.round(roundTripMs)} ms`);
    setText(this.#corrections, `${corrections}`);
  }

  #bindLatency(): void {
    const slider = find<HTMLInputElement>("#latency");
    bind([slider], () => {
      const addedMs = slider.valueAsNumber;
      const jitterMs = Math.round(jitterShare * addedMs);
      this.#client.setNetwork({ latencyMs: addedMs / 2, jitterMs });
      setText(find("#added"), addedMs > 0 ? `${addedMs} ± ${jitterMs} ms` : "none");
    });
  }

  #bindSwitches(step: Step<Arena>): void {
    const reconciliation = find<HTMLInputElement>("#reconciliation");
    bind([this.#prediction, reconciliation], () => {
      reconciliation.disabled = !this.isPredicting;
      this.#client.setPrediction(this.isPredicting ? { step, reconcile: reconciliation.checked } : undefined);
    });
    const compensation = find<HTMLInputElement>("#compensation");
    bind([compensation], () => this.#client.setInput({ uncompensated: !compensation.checked }));
  }
}
