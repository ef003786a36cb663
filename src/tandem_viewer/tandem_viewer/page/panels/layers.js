// The switches of the layers, and the inset with the robots' cameras.

import { button, byId, el, fill } from "../dom.js";
import { isReplay, state, update, watch } from "../state.js";

const hasRobot = (can = () => true) => Object.values(state.about.robots).some(can);
const hasPeople = () => state.about.people.length > 0;
const hasMachines = () => Object.keys(state.about.markers).length > state.about.people.length;

// Title, whether it is on at first, and whether the run has anything to show in it.
const LAYERS = {
  lidar: ["Lidar", false, () => !isReplay() && hasRobot((it) => it.has_lidar)],
  map: ["Map", false, () => hasRobot((it) => it.navigates)],
  paths: ["Paths", true, () => hasRobot() || hasPeople()],
  zones: ["Zones", true, () => hasRobot()],
  distance: ["Protective distance", true, () => hasPeople() && hasMachines()],
  contacts: ["Contacts", true, () => true],
  risk: ["Posture risk", true, hasPeople],
  camera: ["Camera", true, () => !isReplay() && hasRobot((it) => it.has_camera)],
  names: ["Names", true, () => hasRobot() || hasPeople()],
  cutaway: ["Cutaway", true, () => state.scene.bodies.some((it) => it.kind === "walls" || it.overhead)],
};

const switches = Object.entries(LAYERS).map(([name, [title, , isOffered]]) => {
  const toggle = button(title, () => update({ layers: { ...state.layers, [name]: !state.layers[name] } }));
  watch("layers about status", () => {
    Object.assign(toggle, { hidden: !state.about || !isOffered(), ariaPressed: state.layers[name] });
  });
  return toggle;
});
fill(byId("layers"), switches);

watch("camera layers tab", () => {
  const inset = byId("inset");
  const pictures = state.layers.camera && state.tab !== "care" ? Object.entries(state.camera) : [];
  if (inset.children.length !== pictures.length) fill(inset, pictures.map(() => el("img")));
  pictures.forEach(([robot, src], at) => Object.assign(inset.children[at], { src, alt: `What ${robot} sees` }));
});

update({ layers: Object.fromEntries(Object.entries(LAYERS).map(([name, [, isOn]]) => [name, isOn])) });
