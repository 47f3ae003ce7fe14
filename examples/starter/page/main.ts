import { connect, type Vec2 } from "tickwire";

interface Coins {
  entities: { runner: { position: Vec2; score: number }; coin: { position: Vec2 } };
  input: { move: Vec2 };
}

const fieldSize = 20;
const speed = 8;
const clamp = (value: number) => Math.min(Math.max(value, 0), fieldSize);

// A reload keeps the runner and the score, and a restart of the server starts a new game.
const server = new URL(".", location.href);
const client = await connect<Coins>(server, { game: "starter", keepSeat: true, rejoin: true });
client.on("state", ({ state, closure }) => {
  const news = document.querySelector("p") as HTMLElement;
  if (state === "reconnecting") news.textContent = "Connection lost. Reconnecting…";
  if (state === "joined") news.textContent = "You are back in the game.";
  if (state === "closed") news.textContent = `Disconnected: ${closure?.reason}`;
});

// The rule of game.hpp, so that a move shows at once.
client.setPrediction({
  step({ position }, { move }, { seconds }) {
    const stride = (speed * seconds) / Math.max(Math.sqrt(move.x * move.x + move.y * move.y), 1);
    position.x = clamp(position.x + move.x * stride);
    position.y = clamp(position.y + move.y * stride);
  },
});

const keys = new Set<string>();
addEventListener("keydown", ({ code }) => keys.add(code));
addEventListener("keyup", ({ code }) => keys.delete(code));
addEventListener("blur", () => keys.clear());
const held = (...codes: string[]) => Number(codes.some((code) => keys.has(code)));

// A drag steers like a thumbstick, at full speed from 40 pixels.
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
let drag: Vec2 | undefined;
canvas.onpointerdown = (start) => {
  canvas.setPointerCapture(start.pointerId);
  canvas.onpointermove = ({ x, y }) => {
    drag = { x: (x - start.x) / 40, y: (y - start.y) / 40 };
  };
};
canvas.onlostpointercapture = () => {
  canvas.onpointermove = null;
  drag = undefined;
};

const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
pen.font = "bold 18px sans-serif";
pen.textAlign = "center";

requestAnimationFrame(function frame(now) {
  const x = held("ArrowRight", "KeyD") - held("ArrowLeft", "KeyA");
  const y = held("ArrowDown", "KeyS") - held("ArrowUp", "KeyW");
  client.setInput({ move: drag ?? { x, y } });

  pen.fillStyle = "#1c2433";
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  for (const entity of client.sample(now).entities) {
    const left = 30 + entity.position.x * 30;
    const top = 30 + entity.position.y * 30;
    pen.fillStyle = entity.kind === "coin" ? "gold" : entity.id === client.avatar ? "turquoise" : "salmon";
    pen.beginPath();
    pen.arc(left, top, 15, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = "black";
    pen.fillText(entity.kind === "coin" ? "$" : String(entity.score), left, top + 6);
  }
  pen.fillStyle = "slategray";
  pen.fillText(`Corrections: ${client.stats.corrections}`, pen.canvas.width / 2, 22);
  requestAnimationFrame(frame);
});
