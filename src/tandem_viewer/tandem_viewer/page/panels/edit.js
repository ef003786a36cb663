// The panel for changing the world: selection, new objects, zones, undo and saving.

import * as THREE from "../vendor/three.js";
import { button, el, field, fill, form, guarded, note, row, setOptions, stack } from "../dom.js";
import * as edits from "../edits.js";
import { ask } from "../link.js";
import { literal } from "../linked_data.js";
import { canEdit, isLive, state, update, watch } from "../state.js";
import { choosePlace } from "../scene/choosing.js";
import { COLORS } from "../scene/overlays.js";
import { band, flat, placedAt, refill } from "../scene/shapes.js";
import { scene } from "../scene/view.js";
import { inspector } from "./inspector.js";

// Metres from a zone's first corner within which a click closes it.
const CLOSING = 0.2;
// What each is made of, and the height of its origin.
const PLAIN_SHAPES = {
  fixed_box: ["td:size [ ros:x 0.5 ; ros:y 0.5 ; ros:z 0.8 ]", 0.4],
  loose_box: ['td:size [ ros:x 0.2 ; ros:y 0.2 ; ros:z 0.2 ] ; td:kilograms 1 ; td:color "#c9a06a"', 0.1],
  pillar: ["td:kind td:cylinder ; td:size [ ros:x 0.3 ; ros:y 0.3 ; ros:z 2 ]", 1],
};

const selection = el("select", { onchange: () => update({ selected: selection.value || null }) });
watch("scene selected", () => {
  const owners = (state.scene?.bodies ?? []).filter((it) => !["walls", "part"].includes(it.kind)).map((it) => it.owner);
  setOptions(selection, [["", "Nothing"], ...[...new Set(owners)].sort()]);
  selection.value = state.selected ?? "";
});

const model = el("select");
watch("link", guarded(async () => {
  if (state.link === "open" && !model.length) setOptions(model, [...Object.keys(PLAIN_SHAPES), ...(await ask("models"))]);
}));

async function addObject() {
  const wish = model.value;
  const [description, lift] = PLAIN_SHAPES[wish] ?? [`td:model ${literal(wish)}`, 0];
  const place = await choosePlace(`Choose a place for the ${wish}.`);
  if (place) update({ selected: await edits.add(wish, description, [place.x, place.y, place.z + lift]) });
}

const sketch = new THREE.Group();
scene.add(sketch);

async function drawZone() {
  const corners = [];
  const isNear = (place, corner) => Math.hypot(place.x - corner[0], place.y - corner[1]) < CLOSING;
  let place = await choosePlace("Choose the zone's first corner.");
  while (place && !(corners.length >= 3 && (isNear(place, corners[0]) || isNear(place, corners.at(-1))))) {
    corners.push([place.x, place.y].map((it) => Number(it.toFixed(2))));
    const dots = corners.map((it) => placedAt(flat(new THREE.CircleGeometry(0.08), COLORS.zone, 1, false), ...it, 0));
    refill(sketch, [flat(band(corners, 0.07), COLORS.zone, 1, false), dots]);
    const closing = corners.length >= 3 ? ", or the first or last one again to close the zone" : "";
    place = await choosePlace(`Choose the next corner${closing}.`, place);
  }
  refill(sketch, []);
  let number = 1;
  while (`zone_${number}` in state.zones) number++;
  if (place) await edits.addZone(`zone_${number}`, corners);
}

const zones = stack();
watch("zones", () => fill(zones, Object.entries(state.zones).map(([name, outline]) => row(
  el("span", { className: "grow" }, name),
  button("Delete", () => edits.removeZone(name, outline), { ariaLabel: `Delete ${name}` }),
))));

const undo = button("Undo", edits.undo);
watch("last_edit", () => Object.assign(undo, { disabled: !state.last_edit, textContent: `Undo ${state.last_edit ?? ""}` }));

const fileName = el("input", { required: true });
const saved = el("div", { className: "stack", role: "status" });
watch("about", ({ about }) => about && (fileName.value = `${about.name}_edited`));
watch("number", () => fill(saved));

async function save() {
  const { path, text, fault } = await ask("save", { name: fileName.value });
  fill(saved, note(`Saved as ${path}`), fault && el("p", { className: "fault" }, `It does not run yet: ${fault}`), el("pre", { tabIndex: 0 }, text));
}

const adding = stack(el("h3", {}, "Add"), form(addObject, field("Model", model), el("button", {}, "Place…")));
const zoning = stack(el("h3", {}, "Keep-out zones"), zones, button("Draw a zone…", drawZone));
const controls = el("fieldset", { className: "stack" }, inspector, adding, zoning, undo);
const why = note();

watch("status link about", () => {
  controls.disabled = !canEdit();
  adding.hidden = !state.about?.can_spawn;
  zoning.hidden = !Object.keys(state.about?.robots ?? {}).length;
  why.textContent = isLive() && !canEdit() ? "This run has no Linked Data, so it can only be watched." : "";
});

export const editPanel = {
  id: "edit",
  title: "Edit",
  isOffered: () => state.can_save,
  element: stack(
    why, field("Selected", selection), controls,
    el("h3", {}, "Save as a scenario"), form(save, field("File name", fileName), el("button", {}, "Save")), saved,
  ),
};
