// Draws the benchmark's rows as an SVG picture: a panel of bars for each figure.

const panels = {
  lagMs: "Lag, ms",
  glitchPercent: "Glitches, %",
  jumpsPerMinute: "Jumps a minute",
  wobblePercent: "Wobble, %",
  offPathMs: "Off path, ms",
};
const [namesWidth, panelWidth, longestBar, top, rowHeight] = [210, 150, 92, 52, 26];
const colours = { text: "#e4eaf6", muted: "#8f9dbb", best: "#5eead4", ours: "#7189c9", rival: "#fb7185" };

function text(x, y, content, colour) {
  return `<text x="${x.toFixed(1)}" y="${y}" fill="${colour}">${content}</text>`;
}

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
  const size = `width="${namesWidth + figures.length * panelWidth}" height="${top + rows.length * rowHeight + 10}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="13">`,
    "<title>Five measures of smoothness for each method. Shorter bars are better</title>",
    `<rect ${size} rx="12" fill="#0d1424"/>`,
    text(18, top - 18, "Shorter is better", colours.muted),
    ...rows.map((row, index) => text(18, top + index * rowHeight + 12, row.contender, colourOf(row))),
    ...figures.flatMap((figure, index) => panel(rows, figure, namesWidth + index * panelWidth)),
    "</svg>\n",
  ].join("\n");
}
