import {
  BufferGeometry,
  Color,
  ConeGeometry,
  DirectionalLight,
  DoubleSide,
  Float32BufferAttribute,
  Fog,
  HemisphereLight,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Scene,
  type Vector3,
} from "three";
import { halfWidth, pointOn, type Road, roadAt } from "../track.js";

const pieces = 320;
const sections = Array.from({ length: pieces }, (_, index) => roadAt(index / pieces));
const painted = new MeshLambertMaterial({ vertexColors: true, flatShading: true, side: DoubleSide });

type Edge = [across: number, above: number];

/** A band that runs all round the track. A piece without a colour is left out. */
function makeBand(from: Edge, to: Edge, colorOf: (piece: number) => string | undefined): Mesh {
  const corners: Vector3[] = [];
  const colors: number[] = [];
  sections.forEach((near, piece) => {
    const color = colorOf(piece);
    if (!color) return;
    const far = sections[(piece + 1) % pieces] as Road;
    const [a, b, c, d] = [
      pointOn(near, ...from),
      pointOn(near, ...to),
      pointOn(far, ...to),
      pointOn(far, ...from),
    ];
    for (const corner of [a, b, c, a, c, d]) {
      corners.push(corner);
      colors.push(...new Color(color).toArray());
    }
  });
  const shape = new BufferGeometry().setFromPoints(corners);
  shape.setAttribute("color", new Float32BufferAttribute(colors, 3));
  return new Mesh(shape, painted);
}

function makeRoad(): Mesh[] {
  const lane = halfWidth - 1;
  const asphalt = (piece: number) => (piece === 1 ? "#f4f4f0" : piece % 8 < 4 ? "#4b505b" : "#484d58");
  return [
    makeBand([-lane, 0], [lane, 0], asphalt),
    makeBand([-0.12, 0.04], [0.12, 0.04], (piece) => (piece % 4 < 2 ? "#f4f4f0" : undefined)),
    ...[-1, 1].flatMap((side) => [
      makeBand([side * lane, 0], [side * halfWidth, 0], (piece) => (piece % 2 ? "#e0463c" : "#f4f4f0")),
      makeBand([side * halfWidth, -3], [side * halfWidth, 0.7], (piece) =>
        piece % 8 ? "#e6ebf0" : "#3576c9",
      ),
    ]),
  ];
}

/** Near the road the ground lies just under it. Further off it rolls, and at last rises into mountains. */
function groundAt(x: number, z: number): { height: number; fromRoad: number } {
  const squaredDistance = ({ middle }: Road) => (x - middle.x) ** 2 + (z - middle.z) ** 2;
  const road = sections.reduce((best, each) => (squaredDistance(each) < squaredDistance(best) ? each : best));
  const fromRoad = Math.sqrt(squaredDistance(road));
  const across = (x - road.middle.x) * road.right.x + (z - road.middle.z) * road.right.z;
  const verge = pointOn(road, MathUtils.clamp(across, -2 * halfWidth, 2 * halfWidth), -1.2).y;

  const waves = Math.sin(x / 31 + 1) * Math.cos(z / 37) + 0.4 * Math.sin(x / 13 + z / 17);
  const mountains = MathUtils.smoothstep(Math.hypot(x, z), 170, 300);
  const hills = 9 + 6 * waves + mountains * (48 + 20 * waves);
  return { height: MathUtils.lerp(verge, hills, MathUtils.smoothstep(fromRoad, 14, 55)), fromRoad };
}

function makeGround(): Mesh {
  const shape = new PlaneGeometry(640, 640, 90, 90).rotateX(-Math.PI / 2);
  const points = shape.getAttribute("position");
  const [meadow, rock] = [new Color("#6fae4e"), new Color("#9aa58f")];
  const colors: number[] = [];
  for (let index = 0; index < points.count; index++) {
    const { height } = groundAt(points.getX(index), points.getZ(index));
    points.setY(index, height);
    const color = meadow.clone().lerp(rock, MathUtils.smoothstep(height, 25, 70));
    colors.push(...color.offsetHSL(0, 0, 0.03 * MathUtils.seededRandom(index)).toArray());
  }
  shape.setAttribute("color", new Float32BufferAttribute(colors, 3));
  return new Mesh(shape, painted);
}

function makeForest(): InstancedMesh {
  const random = (index: number) => MathUtils.seededRandom(7919 * index);
  const spots = Array.from({ length: 600 }, (_, index) => {
    const [x, z] = [460 * random(3 * index) - 230, 460 * random(3 * index + 1) - 230];
    return { x, z, size: 0.7 + 0.7 * random(3 * index + 2), ...groundAt(x, z) };
  }).filter(({ fromRoad }) => fromRoad > halfWidth + 6);

  const fir = new ConeGeometry(2.6, 9, 6).translate(0, 4, 0);
  const forest = new InstancedMesh(fir, new MeshLambertMaterial({ flatShading: true }), spots.length);
  spots.forEach(({ x, z, size, height }, index) => {
    forest.setMatrixAt(index, new Matrix4().makeScale(size, size, size).setPosition(x, height, z));
    forest.setColorAt(index, new Color("#2f7a48").offsetHSL(0.08 * (size - 1), 0, 0));
  });
  return forest;
}

export function makeScenery(): Scene {
  const scene = new Scene();
  const haze = new Color("#a9d4f5");
  scene.background = haze;
  scene.fog = new Fog(haze, 90, 560);
  const sun = new DirectionalLight("#fff3dc", 2);
  sun.position.set(2, 3, -1);
  return scene.add(
    sun,
    new HemisphereLight("#dcecff", "#5d7350", 1.5),
    makeGround(),
    makeForest(),
    ...makeRoad(),
  );
}
