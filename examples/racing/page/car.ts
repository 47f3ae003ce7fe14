import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
} from "three";

const dark = new MeshLambertMaterial({ color: "#1d222b" });
const lamp = new MeshBasicMaterial({ color: "#ff4538" });
const shade = new MeshBasicMaterial({ color: "black", transparent: true, opacity: 0.35 });

const body = new BoxGeometry(1.8, 0.5, 4.2);
const cabin = new BoxGeometry(1.45, 0.45, 1.8);
const roof = new BoxGeometry(1.5, 0.08, 1.5);
const wing = new BoxGeometry(2, 0.08, 0.5);
const strut = new BoxGeometry(0.08, 0.35, 0.25);
const light = new BoxGeometry(0.45, 0.14, 0.05);
const wheel = new CylinderGeometry(0.42, 0.42, 0.4, 14).rotateZ(Math.PI / 2);
const shadow = new CircleGeometry(1, 20).scale(1.5, 2.8, 1).rotateX(-Math.PI / 2);

/** The car stands on the origin, and faces -z. */
export function makeCar(hue: number): Group {
  const paint = new MeshLambertMaterial({ color: `hsl(${hue}, 85%, 55%)` });
  const car = new Group();
  function add(shape: BufferGeometry, material: Material, x: number, y: number, z: number): void {
    car.add(new Mesh(shape, material).translateX(x).translateY(y).translateZ(z));
  }

  add(shadow, shade, 0, 0.08, 0);
  add(body, paint, 0, 0.55, 0);
  add(cabin, dark, 0, 1, 0.1);
  add(roof, paint, 0, 1.26, 0.1);
  add(wing, paint, 0, 1.15, 1.9);
  for (const side of [-1, 1]) {
    add(strut, dark, 0.6 * side, 0.95, 1.9);
    add(light, lamp, 0.6 * side, 0.62, 2.11);
    add(wheel, dark, 0.9 * side, 0.42, -1.3);
    add(wheel, dark, 0.9 * side, 0.42, 1.3);
  }
  return car;
}
