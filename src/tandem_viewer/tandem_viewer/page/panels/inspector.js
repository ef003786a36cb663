// The place and the properties of what is selected.

import * as THREE from "../vendor/three.js";
import { button, el, field, fill, guarded, note, numberInput, Refusal, row, stack, words } from "../dom.js";
import * as edits from "../edits.js";
import { state, watch } from "../state.js";
import { bodies } from "../scene/bodies.js";
import { choosePlace } from "../scene/choosing.js";
import { changed, movable, moveTo, poseOf, removeSelected } from "./selection.js";

export const inspector = stack();
// Each puts the present values into its inputs.
let refreshers = [];

const yawOf = (pose) => new THREE.Euler().setFromQuaternion(new THREE.Quaternion().fromArray(pose, 3), "ZYX").z;

function numberField(label, read, write) {
  const input = numberInput({
    onchange: guarded(() => {
      if (!Number.isFinite(input.valueAsNumber)) throw new Refusal(`${label} needs a number.`);
      return write(input.valueAsNumber);
    }),
  });
  refreshers.push(() => input !== document.activeElement && (input.value = Number(read().toFixed(3))));
  return field(label, input);
}

function placeFields(name) {
  const shift = (offset, turn) => moveTo(name, poseOf(name), changed(poseOf(name), offset, turn));
  const along = (axis, at) => numberField(`${axis} (m)`, () => poseOf(name)[at], (value) =>
    shift(new THREE.Vector3().setComponent(at, value - poseOf(name)[at]), 0));
  const yaw = () => THREE.MathUtils.radToDeg(yawOf(poseOf(name)));
  const turnTo = (value) => shift(new THREE.Vector3(), THREE.MathUtils.degToRad(value - yaw()));
  return row(["x", "y", "z"].map(along), numberField("Yaw (°)", yaw, turnTo));
}

function propertyFields(name) {
  const now = () => bodies.get(name).userData.properties;
  const change = (changes) => edits.setProperties(name, now(), { ...now(), ...changes });
  const color = el("input", { type: "color", onchange: guarded(() => change({ color: color.value })) });
  refreshers.push(() => color !== document.activeElement && (color.value = now().color));
  const side = (label, at) => numberField(`${label} (m)`, () => now().size[at], (it) => change({ size: now().size.with(at, it) }));
  const mass = now().mass !== null && numberField("Mass (kg)", () => now().mass, (it) => change({ mass: it }));
  const remove = button("Delete", () => removeSelected());
  return [row(["Length", "Width", "Height"].map(side)), el("div", { className: "row fields" }, field("Colour", color), mass, remove)];
}

function sender(name) {
  const doing = note();
  refreshers.push(() => (doing.textContent = name in state.activities ? `${name} is ${words(state.activities[name])}.` : ""));
  return row(button("Send to…", async () => {
    const place = await choosePlace(`Choose where ${name} is to go.`);
    if (place) await edits.send(name, place);
  }), doing);
}

function refresh() {
  if (!state.selected || bodies.has(state.selected) || state.about?.people.includes(state.selected)) {
    for (const refresher of refreshers) refresher();
  }
}

let shown;
watch("selected scene about", () => {
  const [name, thing] = [state.selected, movable()];
  const canGo = state.about?.people.includes(name) || state.about?.robots[name]?.navigates;
  // An object is gone for a tick while it changes, and must not lose the keyboard's focus over that.
  if (shown === `${name} true` && !thing) return;
  if (shown !== `${name} ${Boolean(thing)}`) {
    [shown, refreshers] = [`${name} ${Boolean(thing)}`, []];
    fill(inspector,
      !name && note("Click something to select it, and then drag it."),
      name && !thing && !canGo && note("This cannot be changed during a run."),
      thing && placeFields(name),
      thing?.properties && state.about.can_spawn && propertyFields(name),
      canGo && sender(name));
  }
  refresh();
});
watch("poses placed activities", refresh);
