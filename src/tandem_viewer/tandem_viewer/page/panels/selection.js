// Selecting things in the scene, and moving them by mouse and keys.

import * as THREE from "../vendor/three.js";
import { guarded } from "../dom.js";
import * as edits from "../edits.js";
import { canEdit, state, update, watch } from "../state.js";
import { bodies, bodiesOf, boxOf, place, previews } from "../scene/bodies.js";
import { addTool, stepFor } from "../scene/input.js";
import { flat } from "../scene/shapes.js";
import { invalidate, onDraw, scene } from "../scene/view.js";

export const UP = new THREE.Vector3(0, 0, 1);
export const TURNS = { q: 1, e: -1 };

const frame = new THREE.Box3Helper(new THREE.Box3(), "#1a62d6");
Object.assign(frame.material, { depthTest: false, transparent: true });
frame.add(flat(new THREE.BoxGeometry(2.02, 2.02, 2.02), "#1a62d6", 0.12));
scene.add(frame);
onDraw(() => {
  frame.box = boxOf(bodiesOf(state.selected));
  frame.visible = !frame.box.isEmpty();
});
watch("selected", invalidate);

/** The description of what is selected, if that can be moved. */
export function movable() {
  const body = bodies.get(state.selected);
  return body?.visible && (body.userData.properties || body.userData.kind === "robot") ? body.userData : null;
}

export function poseOf(name) {
  const { position, quaternion } = bodies.get(name);
  return [...position.toArray(), ...quaternion.toArray()];
}

export function changed(pose, offset, turn = 0) {
  const orientation = new THREE.Quaternion().setFromAxisAngle(UP, turn).multiply(new THREE.Quaternion().fromArray(pose, 3));
  return [...new THREE.Vector3().fromArray(pose).add(offset).toArray(), ...orientation.toArray()];
}

function preview(name, pose) {
  previews.set(name, pose);
  place();
}

/** It stays where it was put until the run has had the time to say so itself. */
export async function moveTo(name, from, to) {
  preview(name, to);
  try {
    await edits.move(name, from, to);
  } finally {
    setTimeout(() => previews.get(name) === to && previews.delete(name) && place(), 400);
  }
}

export async function removeSelected() {
  await edits.remove(state.selected);
  update({ selected: null });
}

addTool({
  isActive: () => state.tab !== "assembly",
  click: ({ body }) => update({ selected: body && body.kind !== "walls" ? body.owner : null }),
  grab({ body }) {
    if (body.owner !== state.selected || !movable() || !canEdit()) return null;
    const [name, from] = [body.owner, poseOf(body.owner)];
    return {
      move: (offset) => preview(name, changed(from, offset)),
      drop: () => previews.has(name) && moveTo(name, from, previews.get(name)),
    };
  },
  key(event) {
    if (event.key === "Escape") update({ selected: null });
    if (!movable() || !canEdit()) return false;
    const name = state.selected;
    const step = stepFor(event, event.shiftKey ? 0.01 : 0.1);
    const turn = THREE.MathUtils.degToRad((TURNS[event.key.toLowerCase()] ?? 0) * (event.shiftKey ? 1 : 15));
    if (step || turn) guarded(moveTo)(name, poseOf(name), changed(poseOf(name), step ?? new THREE.Vector3(), turn));
    else if (event.key === "Delete" && movable().properties) guarded(removeSelected)();
    else return false;
    return true;
  },
});
