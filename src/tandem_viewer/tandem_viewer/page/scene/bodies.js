// The run's floors and bodies, where the state says they are.

import * as THREE from "../vendor/three.js";
import { state, watch } from "../state.js";
import { allLoaded, discard, mergedSolids, meshFrom, placedAt, polygon, refill, setPose } from "./shapes.js";
import { invalidate, lookAt, scene, setWhole } from "./view.js";

// Metres at which walls are cut off, so that one can look in.
const LOW_WALLS = 0.7;

/** By name. Each is a group whose `userData` is the body's description. */
export const bodies = new Map();
/** Poses that stand in for the true ones while something is dragged. */
export const previews = new Map();
export const world = new THREE.Group();
const floors = new THREE.Group();
let framed = null;
scene.add(world, floors);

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
  for (const mesh of description.meshes) group.add(meshFrom(mesh));
  return group;
}

function rebuild() {
  const described = new Map();
  for (const body of state.scene?.bodies ?? []) {
    described.set(body.name, { ...body, isLow: body.kind === "walls" && !state.layers.walls });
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
  refill(floors, (state.scene?.floors ?? []).map(({ outline, color }) => {
    const floor = new THREE.Mesh(polygon(outline), new THREE.MeshStandardMaterial({ color, roughness: 0.9 }));
    return placedAt(Object.assign(floor, { receiveShadow: true }), 0, 0, -0.001);
  }));
}

/** All that matters: the parts of an assembly, or else everything. */
export function lookAtWhole() {
  const all = [...bodies.values()];
  const parts = all.filter((it) => it.userData.kind === "part");
  const box = boxOf(parts.length ? parts : [...all, floors]);
  if (parts.length) box.expandByScalar(box.getSize(new THREE.Vector3()).length() / 5);
  setWhole(box);
  lookAt();
}

watch("scene layers", rebuild);
watch("scene", layFloors);
watch("scene layers poses placed joints", place);
watch("scene time", async () => {
  if (!state.scene || !state.time || framed === state.number) return;
  framed = state.number;
  lookAtWhole();
  await allLoaded();
  lookAtWhole();
});
