// Each effect copies the points that it is given, since a scene's vectors are updated in place.

import type { Vec2 } from "tickwire";
import { drawLabel } from "../../web/labels.js";
import { circle, line, tint } from "../../web/paint.js";
import type { Effect } from "./effects.js";
import { along } from "./geometry.js";

const easeOut = (age: number) => 1 - (1 - age) ** 3;

/** An effect that is drawn in metres, and fades as it ages. */
function fading(lifeMs: number, draw: (context: CanvasRenderingContext2D, age: number) => void): Effect {
  return {
    lifeMs,
    draw(context, view, age) {
      context.globalAlpha = 1 - age ** 2;
      context.lineCap = "round";
      view.inWorld(context, () => draw(context, age));
    },
  };
}

export function tracer({ ...from }: Vec2, { ...to }: Vec2, hue: number): Effect {
  return fading(220, (context, age) => {
    const tail = { x: from.x + (to.x - from.x) * age ** 2, y: from.y + (to.y - from.y) * age ** 2 };
    context.beginPath();
    line(context, tail, to);
    context.strokeStyle = tint(hue, 0.3);
    context.lineWidth = 0.28 * (1 - age);
    context.stroke();
    context.strokeStyle = tint(hue, 1, 86);
    context.lineWidth = 0.07;
    context.stroke();
  });
}

export function muzzleFlash({ x, y }: Vec2, heading: number): Effect {
  return fading(90, (context) => {
    context.translate(x, y);
    context.rotate(heading);
    context.fillStyle = "#fbbf2455";
    circle(context, { x: 0.15, y: 0 }, 0.42);
    context.fill();
    context.fillStyle = "#fff7d6";
    context.beginPath();
    context.moveTo(-0.1, 0);
    context.lineTo(0.2, 0.2);
    context.lineTo(0.95, 0);
    context.lineTo(0.2, -0.2);
    context.fill();
  });
}

/** `count` streaks that fly up to `reach` metres. */
export function sparks({ ...at }: Vec2, hue: number, count: number, reach: number): Effect {
  const streaks = Array.from({ length: count }, () => ({
    heading: 2 * Math.PI * Math.random(),
    distance: reach * (0.4 + 0.6 * Math.random()),
  }));
  return fading(200 + 160 * reach, (context, age) => {
    context.beginPath();
    for (const { heading, distance } of streaks) {
      line(context, along(at, heading, distance * age), along(at, heading, distance * easeOut(age)));
    }
    context.strokeStyle = tint(hue, 1, 76);
    context.lineWidth = 0.1 * (1 - age) + 0.02;
    context.stroke();
  });
}

export function ripple({ ...at }: Vec2, hue: number, reach: number): Effect {
  return fading(500, (context, age) => {
    circle(context, at, reach * easeOut(age));
    context.strokeStyle = tint(hue, 0.8, 74);
    context.lineWidth = 0.3 * (1 - age);
    context.stroke();
  });
}

/** Drifts away to one side, clear of the name above the fighter. */
export function floatingText({ ...at }: Vec2, text: string, colour: string): Effect {
  const sidePx = (Math.random() < 0.5 ? -1 : 1) * (36 + 14 * Math.random());
  return {
    lifeMs: 800,
    draw(context, view, age) {
      const { x, y } = view.toScreen(at);
      context.globalAlpha = 1 - age ** 3;
      drawLabel(
        context,
        view,
        text,
        { x: x + sidePx * (0.6 + 0.4 * easeOut(age)), y: y + 16 - 28 * age },
        colour,
        16,
      );
    },
  };
}

/** A cross that confirms a hit by the viewer. */
export function hitMarker({ ...at }: Vec2): Effect {
  return fading(240, (context, age) => {
    context.beginPath();
    for (const eighth of [1, 3, 5, 7]) {
      const heading = (eighth * Math.PI) / 4;
      line(context, along(at, heading, 0.45 + 0.2 * age), along(at, heading, 0.9 + 0.2 * age));
    }
    context.strokeStyle = "#fff";
    context.lineWidth = 0.11;
    context.stroke();
  });
}

/** Reddens the edges of the screen. Flat bands are far cheaper than a gradient of that size. */
export function damageFlash(): Effect {
  return {
    lifeMs: 320,
    draw(context, { screen }, age) {
      context.strokeStyle = tint(350, 0.1 * (1 - age), 56);
      for (const widthPx of [8, 18, 30, 44]) {
        context.lineWidth = widthPx;
        context.strokeRect(0, 0, screen.x, screen.y);
      }
    },
  };
}
