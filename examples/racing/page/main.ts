import { type Object3D, PerspectiveCamera, Vector3, WebGLRenderer } from "three";
import { type ConnectionError, connect, type Entity } from "tickwire";
import { watchKeyboard } from "../../web/keyboard.js";
import { explain, tellStatus } from "../../web/status.js";
import { watchButton, watchStick } from "../../web/stick.js";
import { drive, type Racing } from "../rules.js";
import { makeCar } from "./car.js";
import { makeScenery } from "./scenery.js";
import "./style.css";

const dashboard = document.getElementById("dashboard") as HTMLElement;
const notice = document.getElementById("notice") as HTMLElement;

const scenery = makeScenery();
const camera = new PerspectiveCamera(62, 1, 0.5, 700);
const renderer = new WebGLRenderer({ antialias: true });
const models = new Map<number, Object3D>();

function fitWindow(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}

function follow(car: Entity<Racing>, model: Object3D): void {
  camera.position.copy(model.localToWorld(new Vector3(0, 4.2, 8.5 + car.speed / 20)));
  camera.lookAt(model.localToWorld(new Vector3(0, 1.5, -8)));
  dashboard.textContent = `Lap ${Math.floor(car.laps) + 1} · ${Math.round(3.6 * car.speed)} km/h`;
}

function say(text: string): void {
  notice.textContent = text;
}

document.body.prepend(renderer.domElement);
addEventListener("resize", fitWindow);
fitWindow();

const client = await connect<Racing>(location.origin, {
  game: "racing",
  keepSeat: true,
  rejoin: true,
  prediction: { step: drive },
  // A curve through the snapshots keeps a fast car on its line, where straight pieces would cut the corners.
  smoothing: { method: "spline" },
}).catch((error: ConnectionError) => {
  say(`Could not join. ${explain(error)}`);
  throw error;
});
tellStatus(client, say);
watchKeyboard(({ x, y }) => client.setInput({ steer: x, throttle: -y }));
watchStick("#move", (tilt) => client.setInput({ steer: tilt?.x ?? 0 }));
watchButton("#go", (isHeld) => client.setInput({ throttle: isHeld ? 1 : 0 }));
watchButton("#brake", (isHeld) => client.setInput({ throttle: isHeld ? -1 : 0 }));

renderer.setAnimationLoop((now) => {
  const scene = client.sample(now);
  for (const { id } of scene.despawned) {
    models.get(id)?.removeFromParent();
    models.delete(id);
  }
  for (const car of scene.entities) {
    const model = models.get(car.id) ?? makeCar(car.hue);
    if (!model.parent) scenery.add(model);
    models.set(car.id, model);

    const { x, y, z, w } = car.rotation;
    model.position.copy(car.position);
    model.quaternion.set(x, y, z, w);
    if (car.id === client.avatar) follow(car, model);
  }
  renderer.render(scenery, camera);
});
