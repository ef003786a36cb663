// The care-giver's panel: the alert, the robot's camera, talking and driving.

import { button, el, field, fill, form, guarded, note, setOptions, stack, words } from "../dom.js";
import { literal, newestOnly, put } from "../linked_data.js";
import { canEdit, isReplay, state, update, watch } from "../state.js";
import { openScenarios } from "./scenarios.js";

// The robot stops by itself half a second after the last command.
const REPEAT = 100;
// Simulated seconds after an alert, below which nobody could take part.
const TOO_SHORT = 10;
const SHARE_OF_TOP_SPEED = 0.6;
// Forwards, and to the left.
const WAYS = { Forward: [1, 0], Back: [-1, 0], Left: [0, 1], Right: [0, -1] };
const KEYS = { arrowup: "Forward", w: "Forward", arrowdown: "Back", s: "Back", arrowleft: "Left", a: "Left", arrowright: "Right", d: "Right" };
const REASONS = { fall: "has fallen", help: "calls for help", no_answer: "does not answer" };

const searchers = () => Object.keys(state.about?.robots ?? {}).filter((name) => state.about.robots[name].care_time !== null);
const robot = el("select", { onchange: show });
const [robotField, alertCard, talk] = [field("Robot", robot), el("div", { role: "alert" }), el("ul", { className: "list" })];
const camera = el("img", { alt: "The robot's camera, live" });
const again = button("Run again, and take part…", () => openScenarios(true));

const pressed = new Set();
let repeating = null;
const command = guarded(newestOnly((name, speed, turn) =>
  put(`/controls/robots/${name}/velocity`, `ros:linear [ ros:x ${speed} ] ; ros:angular [ ros:z ${turn} ]`)));

function drive() {
  const { max_speed: speed, max_turn_rate: turn } = state.about?.robots[robot.value] ?? {};
  const share = (axis) => SHARE_OF_TOP_SPEED * [...pressed].reduce((sum, way) => sum + WAYS[way][axis], 0);
  if (canEdit()) command(robot.value, speed * share(0), turn * share(1));
  else pressed.clear();
  clearTimeout(repeating);
  repeating = pressed.size ? setTimeout(drive, REPEAT) : null;
}

function press(way, isDown) {
  if (pressed.has(way) === isDown) return;
  pressed[isDown ? "add" : "delete"](way);
  drive();
}

const onKey = (event) => {
  const way = KEYS[event.key.toLowerCase()];
  if (!way || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  press(way, event.type === "keydown");
};
const letGo = () => [...pressed].forEach((way) => press(way, false));
const pad = el("div", { className: "card stack", role: "group", ariaLabel: "Drive", tabIndex: 0, onkeydown: onKey, onkeyup: onKey, onblur: letGo },
  camera,
  el("div", { className: "row" }, Object.keys(WAYS).map((way) => el("button", {
    type: "button", className: "grow", tabIndex: -1, onblur: letGo,
    onpointerdown: () => press(way, true), onpointerup: letGo, onpointerleave: letGo,
  }, way))),
  note("Click here, then drive with the arrow keys or WASD. The robot stops short of obstacles."));

const sentence = el("input", { required: true, maxLength: 500 });
const speaking = form(async () => {
  await put(`/controls/robots/${robot.value}/speech`, `ros:data ${literal(sentence.value)}`);
  sentence.value = "";
}, field("Say through the robot", sentence), el("button", {}, "Say"));

function show() {
  setOptions(robot, searchers());
  robotField.hidden = searchers().length < 2;
  camera.hidden = !state.camera[robot.value];
  if (!camera.hidden && camera.src !== state.camera[robot.value]) camera.src = state.camera[robot.value];
  pad.hidden = !canEdit();
  speaking.hidden = !canEdit() || !state.alerts.length;
  again.hidden = !(state.about?.robots[robot.value]?.care_time < TOO_SHORT) || isReplay();
}

watch("about camera status link alerts", show);
watch("alerts", ({ alerts: [alert] }) => {
  if (!alert) return fill(alertCard, note("There is no alert."));
  const where = alert.room ? ` in the ${words(alert.room)}` : "";
  const picture = alert.picture && el("img", { src: alert.picture, alt: "The picture that came with the alert" });
  const text = el("p", {}, el("b", {}, `Somebody ${REASONS[alert.reason] ?? words(alert.reason)}${where}.`), ` ${alert.robot} raised the alert at ${alert.time.toFixed(0)} s.`);
  fill(alertCard, el("div", { className: "card alert" }, text, picture));
  if (isReplay()) return;
  robot.value = alert.robot;
  update({ tab: "care" });
});
watch("speech", () => fill(talk, state.speech.toReversed().map(({ time, speaker, text }) =>
  el("li", {}, el("time", {}, `${time.toFixed(0)} s`), el("b", {}, `${speaker}: `), text))));

export const carePanel = {
  id: "care",
  title: "Care",
  isOffered: () => searchers().length > 0,
  element: stack(robotField, alertCard, pad, speaking, again, talk),
};
