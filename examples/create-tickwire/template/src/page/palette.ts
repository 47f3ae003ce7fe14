import type { Color } from "../schema.ts";

export const palette: Record<Color, string> = {
  Coral: "#ff7a6b",
  Aqua: "#3fd8f0",
  Lime: "#a3e648",
  Violet: "#b094ff",
  Amber: "#ffab3d",
  Pink: "#ff8ad1",
};
