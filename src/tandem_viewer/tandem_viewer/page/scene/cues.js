// What is drawn beside the parts of an assembly: sleeves, ghosts, hands and forces.

import * as THREE from "../vendor/three.js";
import { state, watch } from "../state.js";
import { bodies } from "./bodies.js";
import { flat, placedAt, refill, setPose } from "./shapes.js";
import { scene } from "./view.js";

// Colour and opacity.
const LOOKS = {
  sleeve: ["#3d9be0", 0.16], polygon: ["#f0b429", 0.4], ghost: ["#ffffff", 0.6],
  path: ["#17a060", 0.45], aligned: ["#f0b429", 0.5], colliding: ["#d92d20", 0.45],
};
const METRES_A_NEWTON = 0.005;
const UP = new THREE.Vector3(0, 0, 1);

const group = new THREE.Group();
scene.add(group);

export const partBody = (part) => bodies.get(`part:${part}`);

function shape({ kind, part, pose, size, scale }) {
  const copied = partBody(part)?.children[0];
  if (!(kind in LOOKS) || !(size.length || copied?.visible)) return [];
  const geometry = size.length ? new THREE.BoxGeometry(...size.map((it) => Math.max(it, 1e-4))) : copied.geometry;
  // A sleeve or a ghost lies inside its fixture, and must show through it.
  const mesh = setPose(flat(geometry, ...LOOKS[kind], false), pose);
  if (!size.length) mesh.scale.setScalar(scale);
  return mesh;
}

function arrow([x, y, z, ...force]) {
  const direction = new THREE.Vector3(...force);
  const length = METRES_A_NEWTON * THREE.MathUtils.clamp(direction.length(), 1, 20);
  const shaft = new THREE.CylinderGeometry(0.0005, 0.0005, length, 6).translate(0, length / 2, 0);
  const head = new THREE.ConeGeometry(0.0014, 0.003, 8).translate(0, length, 0);
  const mesh = flat(THREE.mergeGeometries([shaft, head]).rotateX(Math.PI / 2), "#e02020", 1, false);
  mesh.quaternion.setFromUnitVectors(UP, direction.normalize());
  return placedAt(mesh, x, y, z);
}

/** The plumb line under a hand shows what it is above. */
function hand([x, y, z]) {
  const line = new THREE.CylinderGeometry(0.0003, 0.0003, z, 5).rotateX(Math.PI / 2);
  const ball = flat(new THREE.SphereGeometry(0.003, 16, 12), "#e8772e", 0.85, false);
  return [placedAt(ball, x, y, z), placedAt(flat(line, "#e8772e", 0.6), x, y, z / 2)];
}

watch("cues hands layers", () => refill(group, [
  state.cues?.shapes.map(shape) ?? [],
  (state.layers.contacts && state.cues?.forces.map(arrow)) || [],
  Object.values(state.hands).filter(Boolean).map(hand),
]));
