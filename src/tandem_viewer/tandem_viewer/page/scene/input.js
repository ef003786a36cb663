// Mouse and keys in the scene. They go to the tool in use, and what it leaves moves the camera.

import * as THREE from "../vendor/three.js";
import { guarded } from "../dom.js";
import { state } from "../state.js";
import { bodiesOf, boxOf, lookAtWhole, world } from "./bodies.js";
import { camera, canvas, controls, floorAxes, lookAt, lookFromAbove, rayThrough } from "./view.js";

// Pixels that the mouse may move in a click.
const CLICK = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HEIGHTS = { PageUp: 1, PageDown: -1 };

/**
 * A tool has `isActive()`, and may have `click(hit)`, `hover(hit)`, `key(event)`, which says whether
 * it took the key, and `grab(hit)`, which may return a drag with `move(offset)` and `drop()`.
 */
const tools = [];
export const addTool = (tool, isUrgent = false) => (isUrgent ? tools.unshift(tool) : tools.push(tool));
const toolInUse = () => tools.find((tool) => tool.isActive()) ?? {};

/** The `point` under the mouse, and the description of the `body` there unless it is the floor. */
function hitOf(event) {
  const caster = rayThrough(event);
  const found = caster.intersectObject(world).find(({ object }) => object.visible && object.parent.visible);
  if (found) return { point: found.point, body: found.object.parent.userData };
  return { point: caster.ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 0, 1)), new THREE.Vector3()) };
}

/** A step in the world for an arrow key, Page Up or Page Down. */
export function stepFor({ key }, length) {
  if (!(key in ARROWS || key in HEIGHTS)) return null;
  const [{ right, away }, [across, along] = [0, 0]] = [floorAxes(), ARROWS[key]];
  return right.multiplyScalar(across).addScaledVector(away, along).setZ(HEIGHTS[key] ?? 0).multiplyScalar(length);
}

let press = null;

/** Level with where it was taken; with Shift, up and down. */
function offsetOf(event) {
  const normal = press.isUpright ? camera.getWorldDirection(new THREE.Vector3()).setZ(0) : new THREE.Vector3(0, 0, 1);
  const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(normal.normalize(), press.hit.point);
  const offset = rayThrough(event).ray.intersectPlane(plane, new THREE.Vector3())?.sub(press.hit.point);
  return offset && (press.isUpright ? offset.setX(0).setY(0) : offset.setZ(0));
}

// In the capturing phase, so as to come before the camera's controls.
canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  const hit = hitOf(event);
  press = { event, hit, isUpright: event.shiftKey, drag: hit.body && toolInUse().grab?.(hit) };
  controls.enabled = !press.drag;
  canvas.setPointerCapture(event.pointerId);
  canvas.focus();
}, true);

canvas.addEventListener("pointermove", guarded((event) => {
  if (!press) return toolInUse().hover?.(hitOf(event));
  press.hasMoved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > CLICK;
  const offset = press.drag && press.hasMoved && offsetOf(event);
  return offset && press.drag.move(offset);
}));

const release = guarded((event) => {
  const { drag, hit, hasMoved } = press ?? {};
  [press, controls.enabled] = [null, true];
  if (hasMoved) return drag && drag.drop?.();
  return hit && event.type === "pointerup" && toolInUse().click?.(hit);
});
canvas.addEventListener("pointerup", release);
canvas.addEventListener("pointercancel", release);

function moveCamera(event) {
  const offset = camera.position.clone().sub(controls.target);
  const zoom = { "+": 0.85, "=": 0.85, "-": 1 / 0.85 }[event.key];
  const shift = event.shiftKey && stepFor(event, offset.length() / 20);
  if (event.key === "Home") lookAtWhole();
  else if (event.key === "t") lookFromAbove();
  else if (event.key === "f" && state.selected) lookAt([boxOf(bodiesOf(state.selected)).expandByScalar(0.5)]);
  else if (zoom) camera.position.copy(controls.target).addScaledVector(offset, zoom);
  else if (shift) [camera.position, controls.target].forEach((it) => it.add(shift));
  else if (event.key in ARROWS) {
    controls.rotateLeft(-0.1 * ARROWS[event.key][0]);
    controls.rotateUp(0.1 * ARROWS[event.key][1]);
  } else return false;
  controls.update();
  return true;
}

canvas.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (toolInUse().key?.(event) || moveCamera(event)) event.preventDefault();
});
