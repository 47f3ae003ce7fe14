import type { Vec2 } from "tickwire";
import type { Frame } from "./canvas.js";
import type { View } from "./view.js";

export interface Label {
  text: string;
  /** The label is centred above this point, in pixels. */
  at: Vec2;
  colour: string;
}

/** A label's place: `x` is its middle and `y` its bottom, in pixels. */
interface Place extends Vec2 {
  width: number;
}

/** Longer text is squeezed. */
const maxWidthPx = 180;
const nameSizePx = 12;
/** Between a label and its neighbour, or the side of the screen. */
const gapPx = 4;
const heightOf = (sizePx: number) => sizePx + 2;

/** Sets the font, and finds the nearest place that is on the screen. */
function measure(
  context: CanvasRenderingContext2D,
  screen: Vec2,
  { text, at }: Label,
  sizePx: number,
): Place {
  context.font = `600 ${sizePx}px system-ui, sans-serif`;
  const width = Math.min(context.measureText(text).width, maxWidthPx);
  const x = Math.min(Math.max(at.x, width / 2 + gapPx), screen.x - width / 2 - gapPx);
  return { x, y: Math.min(Math.max(at.y, heightOf(sizePx)), screen.y), width };
}

function print(context: CanvasRenderingContext2D, { text, colour }: Label, { x, y }: Vec2): void {
  context.textAlign = "center";
  context.textBaseline = "bottom";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = "#0a1020cc";
  context.strokeText(text, x, y, maxWidthPx);
  context.fillStyle = colour;
  context.fillText(text, x, y, maxWidthPx);
}

/** Centred above a point, in pixels, but kept on the screen. */
export function drawLabel(
  context: CanvasRenderingContext2D,
  view: View,
  text: string,
  at: Vec2,
  colour: string,
  sizePx = nameSizePx,
): void {
  const label = { text, at, colour };
  print(context, label, measure(context, view.screen, label, sizePx));
}

/** The nearest free place above the wanted one, since what a label names is below it. Failing that, below. */
function freePlace(wanted: Place, taken: Place[], screen: Vec2): Place | undefined {
  const height = heightOf(nameSizePx);
  const column = taken.filter(({ x, width }) => Math.abs(x - wanted.x) < (width + wanted.width) / 2 + gapPx);
  const free = [wanted.y, ...column.flatMap(({ y }) => [y - height - 1, y + height + 1])].filter(
    (y) => y >= height && y <= screen.y && column.every((other) => Math.abs(other.y - y) >= height),
  );
  if (free.length === 0) return undefined;
  const above = free.filter((y) => y <= wanted.y);
  return { ...wanted, y: above.length > 0 ? Math.max(...above) : Math.min(...free) };
}

/** For a few dozen labels. Each gives way to those before it, and is left out if there is no room. */
export function drawLabelsApart(
  context: CanvasRenderingContext2D,
  { screen }: Pick<View, "screen">,
  labels: Label[],
): void {
  const taken: Place[] = [];
  for (const label of labels) {
    const place = freePlace(measure(context, screen, label, nameSizePx), taken, screen);
    if (!place) continue;
    taken.push(place);
    print(context, label, place);
  }
}

/** For a context that has been moved, turned and scaled: `at` and `rise` are in its units, and the text stays upright. */
export function drawLabelsAbove({ context, screen }: Frame, labels: Label[], rise: number): void {
  const toScreen = new DOMMatrix().scale(1 / devicePixelRatio).multiply(context.getTransform());
  const risePx = rise * Math.hypot(toScreen.a, toScreen.b);
  const onScreen = labels.map((label) => {
    const { x, y } = toScreen.transformPoint(label.at);
    return { ...label, at: { x, y: y - risePx } };
  });
  context.save();
  context.resetTransform();
  context.scale(devicePixelRatio, devicePixelRatio);
  drawLabelsApart(context, { screen }, onScreen);
  context.restore();
}
