// Asks the user for a place, by mouse or by keys.

import * as THREE from "../vendor/three.js";
import { byId } from "../dom.js";
import { canEdit, watch } from "../state.js";
import { addTool, stepFor } from "./input.js";
import { flat } from "./shapes.js";
import { canvas, controls, invalidate, scene } from "./view.js";

const ring = Object.assign(flat(new THREE.RingGeometry(0.08, 0.13, 32), "#1a62d6", 1, false), { visible: false });
scene.add(ring);
let answer = null;

/** Resolves to a point on whatever is there, or to null if the user cancels. */
export function choosePlace(prompt, start = controls.target.clone().setZ(0)) {
  settle(null);
  Object.assign(byId("prompt"), { textContent: prompt, hidden: false });
  ring.position.copy(start);
  ring.visible = true;
  canvas.focus();
  invalidate();
  return new Promise((resolve) => (answer = resolve));
}

function settle(point) {
  answer?.(point?.clone() ?? null);
  [answer, ring.visible, byId("prompt").hidden] = [null, false, true];
  invalidate();
}

addTool({
  isActive: () => answer,
  click: ({ point }) => point && settle(point),
  hover({ point }) {
    if (point) ring.position.copy(point);
    invalidate();
  },
  key(event) {
    const step = stepFor(event, event.shiftKey ? 0.05 : 0.25);
    if (step) ring.position.add(step);
    else if (event.key === "Enter") settle(ring.position);
    else if (event.key === "Escape") settle(null);
    else return false;
    invalidate();
    return true;
  },
}, true);
watch("status link", () => answer && !canEdit() && settle(null));
