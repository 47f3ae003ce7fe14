// What the benchmarks' plots share.

export const colours = {
  text: "#e4eaf6",
  muted: "#8f9dbb",
  best: "#5eead4",
  ours: "#7189c9",
  rival: "#fb7185",
};

export function text(x, y, content, colour) {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x.toFixed(1)}" y="${y}" fill="${colour}">${escaped}</text>`;
}

export function picture(title, width, height, elements) {
  const size = `width="${width}" height="${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="13">`,
    `<title>${title}</title>`,
    `<rect ${size} rx="12" fill="#0d1424"/>`,
    ...elements,
    "</svg>\n",
  ].join("\n");
}
