// The layers that are drawn over the scene.

import * as THREE from "../vendor/three.js";
import { state, watch } from "../state.js";
import { bodiesOf, boxOf } from "./bodies.js";
import { arrange, label } from "./labels.js";
import { band, discard, flat, placedAt, polygon, refill } from "./shapes.js";
import { invalidate, onDraw, scene } from "./view.js";

export const COLORS = { robot: "#1a62d6", person: "#e8772e", bad: "#d92d20", zone: "#e0a800", ink: "#1c2430" };
// By the level of a RULA or REBA band.
const RISK_COLORS = ["#157a42", "#5b7f16", "#a87000", "#d1500f", "#c62828"];
const TRAIL_SECONDS = 20;
const TRAIL_PERIOD = 0.2;
const PLAN_SECONDS = 3;
// Among more people than this, only the one who is selected has scores on the tag.
const CROWD = 3;
// Metres above the floor, over rugs.
const LIFT = 0.025;

/** `make` returns the layer's objects, whenever one of these parts of the state has changed. */
function layer(name, parts, make) {
  const group = new THREE.Group();
  scene.add(group);
  watch(`layers ${parts}`, () => refill(group, state.layers[name] && state.about ? make() : []));
}

const poseOf = (name) => state.poses[state.about.markers[name]];
const onFloor = (object, x = 0, y = 0) => placedAt(object, x, y, LIFT);

const dots = new THREE.PointsMaterial({ color: COLORS.bad, size: 4, sizeAttenuation: false, toneMapped: false });
Object.assign(dots, { transparent: true, depthTest: false });
layer("lidar", "lidar", () => Object.values(state.lidar).map((points) => {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
  return new THREE.Points(geometry, dots);
}));

layer("map", "map", () => Object.values(state.map).map(({ picture, size: [width, height], origin: [x, y, yaw] }) => {
  const map = new THREE.TextureLoader().load(picture, invalidate);
  Object.assign(map, { magFilter: THREE.NearestFilter, colorSpace: THREE.SRGBColorSpace });
  const material = new THREE.MeshBasicMaterial({ map, transparent: true, depthWrite: false, toneMapped: false });
  material.userData.ownsMap = true;
  const sheet = new THREE.PlaneGeometry(width, height).translate(width / 2, height / 2, 0).rotateZ(yaw);
  return onFloor(new THREE.Mesh(sheet, material), x, y);
}));

// A replay comes with its trails. Those of a live run are what this page has seen: rows of time, x and y.
let seen = {};
watch("number", () => (seen = {}));
watch("poses", () => {
  for (const name of state.about ? [...Object.keys(state.about.robots), ...state.about.people] : []) {
    const trail = (seen[name] ??= []);
    if (poseOf(name) && !(trail.at(-1)?.[0] > state.time - TRAIL_PERIOD)) trail.push([state.time, ...poseOf(name)]);
    if (trail[0]?.[0] < state.time - TRAIL_SECONDS) trail.shift();
  }
});

layer("paths", "poses paths", () => [
  Object.entries(state.trails ?? seen).map(([name, trail]) => {
    const recent = trail.filter(([time]) => time > state.time - TRAIL_SECONDS && time <= state.time);
    const color = state.about.people.includes(name) ? COLORS.person : COLORS.robot;
    return onFloor(flat(band(recent.map(([, x, y]) => [x, y]), 0.04), color, 0.55));
  }),
  Object.values(state.paths)
    .filter(({ time }) => time > state.time - PLAN_SECONDS)
    .map(({ points }) => onFloor(flat(band(points, 0.06), "#10a862", 0.9))),
]);

layer("zones", "zones about", () => Object.values(state.zones).map((outline) => [
  onFloor(flat(polygon(outline), COLORS.zone, 0.2)),
  onFloor(flat(band([...outline, outline[0]], 0.07), COLORS.zone)),
]));

layer("distance", "guards poses", () => Object.entries(state.guards).map(([name, { radius, entered }]) => {
  const color = entered ? COLORS.bad : COLORS.robot;
  return [
    flat(new THREE.CircleGeometry(radius, 64), color, 0.13),
    flat(new THREE.RingGeometry(radius - 0.03, radius, 64), color, 0.8),
  ].map((it) => onFloor(it, ...(poseOf(name) ?? [])));
}));

layer("contacts", "contacts", () => state.contacts.map(({ place }) =>
  placedAt(flat(new THREE.SphereGeometry(0.025, 12, 8), COLORS.bad, 0.85, false), ...place)));

const worstLevel = (scores) => Math.max(...Object.values(scores).map((it) => it.level));

layer("risk", "risks poses", () => Object.entries(state.risks).map(([name, scores]) =>
  onFloor(flat(new THREE.RingGeometry(0.27, 0.36, 40), RISK_COLORS[worstLevel(scores)], 0.85), ...poseOf(name))));

// A tag is kept for as long as its text stays.
const tags = new Map();
watch("layers poses risks about selected", () => {
  const { robots = {}, people = [] } = state.about ?? {};
  const wanted = new Map();
  for (const name of [...Object.keys(robots), ...people].filter(poseOf)) {
    const scores = state.layers.risk && state.risks[name];
    const hasRoom = people.length <= CROWD || name === state.selected;
    const texts = [state.layers.names && name, ...Object.entries((hasRoom && scores) || {}).map(([key, it]) => `${key} ${it.score}`)];
    const text = texts.filter(Boolean).join(" · ");
    const color = scores ? RISK_COLORS[worstLevel(scores)] : people.includes(name) ? COLORS.ink : COLORS.robot;
    if (text) wanted.set(`${name} ${text}`, { name, text, color });
  }
  for (const [key, tag] of tags) {
    if (wanted.has(key)) continue;
    discard(tag);
    tags.delete(key);
  }
  for (const [key, { name, text, color }] of wanted) {
    if (!tags.has(key)) tags.set(key, label(text, color));
    const top = Math.max(boxOf(bodiesOf(name)).max.z, 0);
    scene.add(placedAt(tags.get(key), poseOf(name)[0], poseOf(name)[1], top + 0.1));
  }
});
onDraw((height) => arrange([...tags.values()], height));
