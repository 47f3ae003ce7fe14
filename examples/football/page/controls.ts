import type { Client, Vec2 } from "tickwire";
import { watchKeyboard } from "../../web/keyboard.js";
import { watchButton, watchStick } from "../../web/stick.js";
import type { Football } from "../schema.js";
import { isUpright } from "./stadium.js";

const keys = { kick: ["Space", "KeyX"], pass: ["KeyE", "KeyC"] };

export function watchControls(client: Client<Football>, canvas: HTMLCanvasElement): void {
  function steer({ x, y }: Vec2 = { x: 0, y: 0 }): void {
    const isTurned = isUpright({ x: canvas.clientWidth, y: canvas.clientHeight });
    client.setInput({ move: isTurned ? { x: -y, y: x } : { x, y } });
  }
  watchKeyboard(steer);
  watchStick("#move", steer);

  for (const button of ["kick", "pass"] as const) {
    /** A held button kicks as soon as the ball is in reach. The press keeps a tap within one frame. */
    function hold(isDown: boolean): void {
      client.setInput({ [button]: isDown });
      if (isDown) client.press(button);
    }
    function handleKey(event: KeyboardEvent): void {
      if (!keys[button].includes(event.code) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (!event.repeat) hold(event.type === "keydown");
    }
    addEventListener("keydown", handleKey);
    addEventListener("keyup", handleKey);
    addEventListener("blur", () => hold(false));
    watchButton(`#${button}`, hold);
  }
}
