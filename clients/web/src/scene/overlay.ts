// Styled through the CSSOM alone, which a strict Content Security Policy allows.

import * as check from "../checks.js";
import type { SmoothingStats } from "./smoothing.js";

const refreshMs = 100;
/** A sparkline has this many readings, each one CSS pixel wide. */
const sparkWidth = 80;
const sparkHeight = 14;

interface Gauge {
  name: string;
  unit: string;
  /** The smallest full-scale value of the sparkline, so that small variations look small. */
  scale: number;
  read(stats: SmoothingStats, guessingShare: number): number;
}

const gauges: Gauge[] = [
  { name: "Delay", unit: " ms", scale: 100, read: (stats) => stats.delayMs },
  { name: "Jitter", unit: " ms", scale: 50, read: (stats) => stats.jitterMs },
  { name: "Round trip", unit: " ms", scale: 100, read: (stats) => stats.roundTripMs },
  { name: "Buffer depth", unit: "", scale: 4, read: (stats) => stats.bufferDepth },
  { name: "Guessing", unit: "%", scale: 100, read: (_, share) => 100 * share },
];

function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: HTMLElement,
  tag: Tag,
  style: Partial<CSSStyleDeclaration> = {},
): HTMLElementTagNameMap[Tag] {
  const element = parent.appendChild(document.createElement(tag));
  Object.assign(element.style, style);
  return element;
}

/** Returns a function that shows the gauge's next reading. */
function addRow(panel: HTMLElement, gauge: Gauge): (stats: SmoothingStats, guessingShare: number) => void {
  append(panel, "span", { color: "#8f9dbb" }).textContent = gauge.name;
  const figure = append(panel, "span", { minWidth: "7ch", textAlign: "right" });
  const canvas = append(panel, "canvas", { width: `${sparkWidth}px`, height: `${sparkHeight}px` });
  const context = Object.assign(canvas, { width: sparkWidth, height: sparkHeight }).getContext("2d");
  const values = new Float64Array(sparkWidth);

  return (stats, guessingShare) => {
    const value = gauge.read(stats, guessingShare);
    values.copyWithin(0, 1).fill(value, -1);
    figure.textContent = Math.round(value) + gauge.unit;
    if (context) drawSparkline(context, values, Math.max(gauge.scale, ...values));
  };
}

function drawSparkline(context: CanvasRenderingContext2D, values: Float64Array, top: number): void {
  context.clearRect(0, 0, sparkWidth, sparkHeight);
  context.fillStyle = "#5eead4";
  values.forEach((value, x) => {
    context.fillRect(x, sparkHeight, 1, -Math.max((sparkHeight * value) / top, 0.5));
  });
}

/**
 * Shows the statistics of a client or an interpolator in a corner of the page, with graphs of the last eight
 * seconds. Returns a function that removes the overlay. Disposing of the interpolator also removes it.
 */
export function showStats(source: { readonly stats: SmoothingStats }): () => void {
  check.expect(source?.stats !== undefined, "the source", "a client or an interpolator", source);
  const panel = append(document.body, "div", {
    position: "fixed",
    left: "12px",
    bottom: "12px",
    zIndex: "2147483647",
    display: "grid",
    gridTemplateColumns: "auto auto auto",
    alignItems: "center",
    gap: "4px 10px",
    padding: "10px 12px",
    border: "1px solid #28344f",
    borderRadius: "10px",
    background: "#0a0f1de6",
    color: "#e4eaf6",
    font: "12px system-ui, sans-serif",
    fontVariantNumeric: "tabular-nums",
    pointerEvents: "none",
  });
  panel.setAttribute("role", "group");
  panel.setAttribute("aria-label", "Network statistics");
  const rows = gauges.map((gauge) => addRow(panel, gauge));
  /** The last second's readings of `guessingMs`, from which the percentage is computed. */
  const totals: { atMs: number; guessingMs: number }[] = [];

  function refresh(stats: SmoothingStats): void {
    const latest = { atMs: performance.now(), guessingMs: stats.guessingMs };
    const oldest = totals[0] ?? latest;
    if (totals.push(latest) > 1000 / refreshMs) totals.shift();
    const share = (latest.guessingMs - oldest.guessingMs) / (latest.atMs - oldest.atMs || 1);
    for (const show of rows) show(stats, Math.min(Math.max(share, 0), 1));
  }

  function remove(): void {
    clearInterval(timer);
    panel.remove();
  }

  const timer = setInterval(() => {
    try {
      refresh(source.stats);
    } catch {
      // Reading `stats` throws only if the interpolator has been disposed of.
      remove();
    }
  }, refreshMs);
  refresh(source.stats);
  return remove;
}
