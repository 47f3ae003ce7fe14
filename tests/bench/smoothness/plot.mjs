// Draws the benchmark's rows as an SVG picture: a panel of bars for each figure.
import { colours, picture, text } from "../svg.mjs";

const panels = {
  lagMs: "Lag, ms",
  glitchPercent: "Glitches, %",
  jumpsPerMinute: "Jumps a minute",
  wobblePercent: "Wobble, %",
  offPathMs: "Off path, ms",
};
const [namesWidth, panelWidth, longestBar, top, rowHeight] = [210, 150, 92, 52, 26];

function colourOf({ contender }) {
  if (contender === "Tickwire auto") return colours.best;
  return contender.startsWith("Tickwire") ? colours.ours : colours.rival;
}

function panel(rows, figure, left) {
  const values = rows.map((row) => row[figure]);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const xOf = (value) => left + (longestBar * (value - least)) / (most - least || 1);
  const bars = rows.flatMap((row, index) => {
    const [value, y] = [row[figure], top + index * rowHeight];
    const [from, to] = [xOf(Math.min(value, 0)), xOf(Math.max(value, 0))];
    const width = Math.max(to - from, 1).toFixed(1);
    return [
      `<rect x="${from.toFixed(1)}" y="${y}" width="${width}" height="14" rx="2" fill="${colourOf(row)}"/>`,
      text(to + 6, y + 12, value.toFixed(Math.abs(value) < 10 ? 2 : 0), colours.muted),
    ];
  });
  return [text(left, top - 18, panels[figure], colours.text), ...bars];
}

export function plot(rows) {
  const figures = Object.keys(panels);
  const title = "Five measures of smoothness for each method. Shorter bars are better";
  return picture(title, namesWidth + figures.length * panelWidth, top + rows.length * rowHeight + 10, [
    text(18, top - 18, "Shorter is better", colours.muted),
    ...rows.map((row, index) => text(18, top + index * rowHeight + 12, row.contender, colourOf(row))),
    ...figures.flatMap((figure, index) => panel(rows, figure, namesWidth + index * panelWidth)),
  ]);
}
