// Draws the benchmark's rows as an SVG picture: a group of bars for each motion.
import { colours, picture, text } from "../svg.mjs";

const series = [
  { figure: "payloadBytes", label: "Tickwire, payload", colour: colours.best },
  { figure: "framedBytes", label: "Tickwire, all framing", colour: colours.ours },
  { figure: "colyseusBytes", label: "Colyseus, payload", colour: colours.rival },
];
const [width, left, longestBar, top, barHeight, groupGap] = [760, 180, 520, 76, 16, 16];

export function plot(rows) {
  const shown = series.filter(({ figure }) => figure in rows[0]);
  const most = Math.max(...rows.flatMap((row) => shown.map(({ figure }) => row[figure])));
  const groupHeight = shown.length * barHeight + groupGap;
  const group = (row, y) => [
    text(18, y + (shown.length * barHeight) / 2 + 3, row.motion, colours.text),
    ...shown.flatMap(({ figure, colour }, index) => {
      const [length, barY] = [Math.max((longestBar * row[figure]) / most, 1), y + index * barHeight];
      return [
        `<rect x="${left}" y="${barY}" width="${length.toFixed(1)}" height="13" rx="2" fill="${colour}"/>`,
        text(left + length + 6, barY + 11, row[figure].toFixed(2), colours.muted),
      ];
    }),
  ];
  const title = "Bytes for each entity in each snapshot. Shorter is better";
  return picture(title, width, top + rows.length * groupHeight, [
    text(18, 30, title, colours.text),
    ...shown.map(({ label, colour }, index) => text(left + 160 * index, 58, label, colour)),
    ...rows.flatMap((row, index) => group(row, top + index * groupHeight)),
  ]);
}
