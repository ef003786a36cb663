// The run's floors and bodies, where the state says they are.

import * as THREE from "../vendor/three.js";
import { state, watch } from "../state.js";
import { allLoaded, discard, mergedSolids, meshFrom, placedAt, polygon, refill, setPose } from "./shapes.js";
import { invalidate, lookAt, scene, setWhole } from "./view.js";

// Metres at which walls are cut off, so that one can look in.
const LOW_WALLS = 0.7;
// Metres round arms or rooms that are in view at first, and radians from which one looks into rooms.
const AROUND = 1.6;
const INTO_ROOMS = 0.9;

/** By name. Each is a group whose `userData` is the body's description. */
export const bodies = new Map();
/** Poses that stand in for the true ones while something is dragged. */
export const previews = new Map();
export const world = new THREE.Group();
const floors = new THREE.Group();
const grid = makeGrid();
let framed = null;
scene.add(world, floors, grid);

/** Of half a metre, in short lines: some renderers drop a line that starts behind the camera. */
function makeGrid() {
  const marks = Array.from({ length: 48 }, (_, at) => at / 2 - 12);
  const ends = marks.flatMap((x) => marks.flatMap((y) => [x, y, 0, x + 0.5, y, 0, x, y, 0, x, y + 0.5, 0]));
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(ends, 3));
  return placedAt(new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ color: "#d3dae3", toneMapped: false })), 0, 0, -0.002);
}

export const bodiesOf = (owner) => [...bodies.values()].filter((it) => it.userData.owner === owner);

export function boxOf(groups) {
  const box = new THREE.Box3();
  for (const group of groups) if (group.visible) box.expandByObject(group);
  return box;
}

function cutLow(solids) {
  return solids.flatMap(({ size, pose, ...rest }) => {
    const bottom = pose[2] - size[2] / 2;
    const top = Math.min(pose[2] + size[2] / 2, LOW_WALLS + size[1] / 100);
    return top > bottom ? { ...rest, size: size.with(2, top - bottom), pose: pose.with(2, (top + bottom) / 2) } : [];
  });
}

function build(description) {
  const group = Object.assign(new THREE.Group(), { userData: description });
  const solids = description.isLow ? cutLow(description.solids) : description.solids;
  if (solids.length) group.add(mergedSolids(solids));
  if (description.isClear) Object.assign(group.children[0].material, { transparent: true, opacity: 0.45 });
  for (const mesh of description.meshes) group.add(meshFrom(mesh));
  return group;
}

function rebuild() {
  const described = new Map();
  for (const body of state.scene?.bodies ?? []) {
    const [isLow, isClear] = [body.kind === "walls", body.overhead].map((it) => Boolean(it && state.layers.cutaway));
    described.set(body.name, { ...body, isLow, isClear });
  }
  for (const [name, group] of bodies) {
    if (JSON.stringify(group.userData) === JSON.stringify(described.get(name))) continue;
    discard(group);
    bodies.delete(name);
  }
  for (const [name, body] of described) if (!bodies.has(name)) bodies.set(name, build(body));
  for (const group of bodies.values()) (bodies.get(group.userData.parent) ?? world).add(group);
}

export function place() {
  for (const [name, group] of bodies) {
    const { pose, moves, joint, owner } = group.userData;
    const now = previews.get(name) ?? state.poses[name] ?? (moves ? null : (state.placed[name] ?? pose));
    group.visible = Boolean(now);
    if (now) setPose(group, now);
    if (!joint) continue;
    const [axis, position] = [new THREE.Vector3(...joint.axis), state.joints[owner]?.[joint.name] ?? 0];
    if (joint.kind === "prismatic") group.translateOnAxis(axis, position);
    else group.rotateOnAxis(axis, position);
  }
  world.updateMatrixWorld();
  invalidate();
}

function layFloors() {
  grid.visible = state.scene?.floors.length === 0 && !bodies.has("walls");
  refill(floors, (state.scene?.floors ?? []).map(({ outline, color }) => {
    const floor = new THREE.Mesh(polygon(outline), new THREE.MeshStandardMaterial({ color, roughness: 0.9 }));
    return placedAt(Object.assign(floor, { receiveShadow: true }), 0, 0, -0.001);
  }));
}

/** The parts of an assembly; else what is round the arms, the rooms or what moves. */
function boxesThatMatter() {
  const all = [...bodies.values()];
  const ofKind = (...kinds) => all.filter((it) => kinds.includes(it.userData.kind));
  const boxesOf = (groups) => groups.map((it) => boxOf([it])).filter((box) => !box.isEmpty());
  if (ofKind("part").length) {
    const size = boxOf(ofKind("part")).getSize(new THREE.Vector3()).length();
    const boxes = boxesOf(ofKind("part")).map((box) => box.expandByScalar(size / 12));
    return boxes.map((box) => box.union(box.clone().translate(new THREE.Vector3(0, 0, size / 3))));
  }
  const isCell = ofKind("arm").length && !ofKind("robot", "person").length;
  const rooms = boxOf([floors, ...ofKind("walls", "robot", "person")]);
  const core = isCell ? boxOf(ofKind("arm")) : rooms.isEmpty() ? boxOf(all.filter((it) => it.userData.moves)) : rooms;
  const boxes = boxesOf(isCell ? all : [...all, ...floors.children]);
  if (core.isEmpty()) return boxes;
  core.expandByScalar(AROUND);
  return boxes.map((box) => box.intersect(core).expandByScalar(0.05)).filter((box) => !box.isEmpty());
}

export function lookAtWhole() {
  setWhole(boxesThatMatter());
  lookAt(undefined, state.scene?.floors.length > 1 ? INTO_ROOMS : undefined);
}

watch("scene layers", rebuild);
watch("scene", layFloors);
watch("scene layers poses placed joints", place);
watch("has_begun", async () => {
  if (!state.has_begun || framed === state.number) return;
  framed = state.number;
  lookAtWhole();
  await allLoaded();
  lookAtWhole();
});
