// Assembly with the mouse: taking a part, guiding it, the supports, and the sound of contacts.

import * as THREE from "../vendor/three.js";
import { button, checkbox, el, field, fill, guarded, note, row, setOptions, stack } from "../dom.js";
import { newestOnly, poseFields, put } from "../linked_data.js";
import { canEdit, isReplay, state, watch } from "../state.js";
import { partBody } from "../scene/cues.js";
import { addTool, stepFor } from "../scene/input.js";
import { canvas } from "../scene/view.js";
import { playKnocks } from "./knocks.js";
import { openScenarios } from "./scenarios.js";
import { changed, TURNS } from "./selection.js";

const SUPPORTS = { sleeves: "Sleeves and ghosts", polygons: "Sensitive polygons", magnetism: "Magnetism", snap: "Snap-in" };

const hand = el("select");
const handField = field("Hand", hand);
// By hand: the part that it was closed on, and the pose that it is told to take.
let grips = {};

const canGuide = () => canEdit() && !state.about.has_operator;
const grip = () => grips[hand.value];
const steer = newestOnly((name, pose) => put(`/controls/hands/${name}/target`, poseFields(pose.slice(0, 3), pose.slice(3))));
const close = (name, isClosed) => put(`/controls/hands/${name}/grab`, `ros:data ${isClosed}`);

/** The hand goes to the part's centre of mass, about which it then turns. */
function take(part) {
  const [name, body] = [hand.value, partBody(part)];
  const pose = [...body.localToWorld(new THREE.Vector3(...body.userData.center)).toArray(), 0, 0, 0, 1];
  const ready = close(name, false).then(() => steer(name, pose)).then(() => close(name, true));
  grips[name] = { part, pose, ready, wasHeld: false };
  show();
  return ready;
}

async function guide(pose) {
  const [name, held] = [hand.value, grip()];
  if (!held) return;
  held.pose = pose;
  await held.ready;
  await steer(name, held.pose);
}

async function letGo() {
  const [name, held] = [hand.value, grip()];
  delete grips[name];
  show();
  await held?.ready;
  await close(name, false);
}

function turn(axis, degrees) {
  const about = new THREE.Vector3().setComponent(axis, 1);
  const turned = new THREE.Quaternion().setFromAxisAngle(about, THREE.MathUtils.degToRad(degrees));
  return guide([...grip().pose.slice(0, 3), ...turned.multiply(new THREE.Quaternion().fromArray(grip().pose, 3)).toArray()]);
}

addTool({
  isActive: () => state.tab === "assembly",
  grab({ body }) {
    if (body.kind !== "part" || body.fixed || !canGuide()) return null;
    if (grip()?.part !== body.owner) guarded(take)(body.owner);
    const from = grip().pose;
    return { move: (offset) => guide(changed(from, offset)) };
  },
  key(event) {
    if (!grip() || !canGuide()) return false;
    const [step, way] = [stepFor(event, event.shiftKey ? 0.0005 : 0.005), TURNS[event.key.toLowerCase()]];
    if (step) guarded(guide)(changed(grip().pose, step));
    else if (way) guarded(turn)(2, way * (event.shiftKey ? 1 : 15));
    else if (event.key === "Escape") guarded(letGo)();
    else return false;
    return true;
  },
});

const turner = (axis, degrees) => button(`${degrees > 0 ? "+" : "−"}${Math.abs(degrees)}°`, () => turn(axis, degrees), {
  className: "grow", ariaLabel: `Turn ${degrees} degrees about ${"xyz"[axis]}`,
});
const holding = el("fieldset", { className: "stack" },
  [0, 1, 2].map((axis) => row(`About ${"xyz"[axis]}`, [-90, -5, 5, 90].map((degrees) => turner(axis, degrees)))),
  button("Let go", letGo));
const guiding = stack(handField, note("Drag a part to take it and move it. Shift and drag raises it. It stays in the hand until you let go."), holding);
const watching = stack(note("A simulated operator is at work."), button("Run again, and take part…", () => openScenarios(true)));

const parts = el("table");
const partRows = new Map();
const switches = Object.keys(SUPPORTS).map((name) => el("input", {
  type: "checkbox", onchange: guarded(({ target }) => put(`/controls/supports/${name}`, `ros:data ${target.checked}`)),
}));
const supports = el("fieldset", {}, Object.values(SUPPORTS).map((title, at) => checkbox(title, switches[at])));
const sound = el("input", { type: "checkbox", checked: true });

function partRow(part) {
  const takeIt = button("Take", () => {
    canvas.focus();
    return take(part);
  }, { ariaLabel: `Take ${part}` });
  partRows.set(part, { takeIt, status: el("td") });
  return el("tr", {}, el("th", { scope: "row" }, part), partRows.get(part).status, el("td", {}, takeIt));
}

function show() {
  for (const [name, held] of Object.entries(grips)) {
    // A part leaves the hand as it snaps in.
    if (held.wasHeld && state.parts[held.part] !== "held") delete grips[name];
    held.wasHeld ||= state.parts[held.part] === "held";
  }
  for (const [part, { takeIt, status }] of partRows) {
    status.textContent = state.parts[part] ?? "loose";
    takeIt.hidden = !canGuide();
  }
  setOptions(hand, state.about?.hands ?? []);
  handField.hidden = hand.length < 2;
  guiding.hidden = !canGuide();
  watching.hidden = !state.about?.has_operator || isReplay();
  holding.disabled = !grip();
  Object.assign(supports, { disabled: !canEdit(), hidden: isReplay() });
}

watch("about", () => {
  grips = {};
  partRows.clear();
  fill(parts, (state.scene?.bodies ?? []).filter((it) => it.kind === "part" && !it.fixed).map((it) => partRow(it.owner)));
});
watch("about parts status link", show);
watch("supports", () => Object.keys(SUPPORTS).forEach((name, at) => (switches[at].checked = state.supports?.[name])));
watch("time", () => playKnocks(sound.checked));
hand.onchange = show;

export const assemblyPanel = {
  id: "assembly",
  title: "Assembly",
  isOffered: () => state.about.hands.length > 0,
  element: stack(parts, guiding, watching, el("h3", {}, "Supports"), supports, checkbox("Sound of contacts", sound)),
};
