export interface Settings {
  /** One way. */
  latencyMs: number;
  jitterMs: number;
  /** How long each stall lasts. */
  stallMs: number;
  /** Snapshots a second. */
  sendRate: number;
  /** For the methods that draw a fixed time behind. */
  delayMs: number;
}

export const tickRate = 60;
export const stallEveryMs = 3000;

export const presets = {
  Fibre: { latencyMs: 5, jitterMs: 0, stallMs: 0, sendRate: 20, delayMs: 50 },
  "Busy Wi-Fi": { latencyMs: 30, jitterMs: 25, stallMs: 200, sendRate: 20, delayMs: 50 },
  Mobile: { latencyMs: 80, jitterMs: 50, stallMs: 350, sendRate: 20, delayMs: 100 },
  Satellite: { latencyMs: 300, jitterMs: 20, stallMs: 100, sendRate: 20, delayMs: 100 },
  "Classic 6 a second": { latencyMs: 50, jitterMs: 10, stallMs: 0, sendRate: 6, delayMs: 170 },
} satisfies Record<string, Settings>;
