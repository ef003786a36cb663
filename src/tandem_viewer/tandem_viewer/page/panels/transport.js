// Pause, step and speed of a live run; and the same, with scrubbing, of a replay.

import { button, byId, el, fill, guarded, isTyping, setOptions } from "../dom.js";
import { ask } from "../link.js";
import { isLive, isReplay, state, wanted, watch } from "../state.js";

const FLAT_OUT = 1e9;
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];

let isPlaying = false;
let playedAt = 0;

const speed = el("select", { ariaLabel: "Speed", onchange: guarded(changeSpeed) });
const play = button("Pause", toggle, { id: "play", className: "main" });
const stepper = button("Step", step);
const stopper = button("End run", () => ask("stop"));
const clock = el("span", { id: "clock" });
const progress = el("progress", { ariaLabel: "Simulated time, of the most that the run may take" });
const slider = el("input", { type: "range", ariaLabel: "Time", min: 0, oninput: () => seek(slider.valueAsNumber) });
fill(byId("transport"), play, stepper, speed, progress, slider, clock, stopper);

export function seek(time) {
  wanted.time = Math.min(Math.max(time, 0), state.status.end);
  isPlaying = false;
  show();
}

export function advanceReplay() {
  const now = performance.now() / 1000;
  if (isReplay() && isPlaying) {
    wanted.time = Math.min(wanted.time + Math.min(now - playedAt, 0.5) * speed.value, state.status.end);
    isPlaying = wanted.time < state.status.end;
    show();
  }
  playedAt = now;
}

function toggle() {
  if (isLive()) return ask("pace", { speed: state.status.mode === "paused" ? Number(speed.value) : 0 });
  if (!isReplay()) return;
  if (wanted.time >= state.status.end) wanted.time = 0;
  isPlaying = !isPlaying;
  show();
}

function step() {
  if (isLive()) return ask("step");
  if (isReplay()) seek(state.time + state.about.tick);
}

function changeSpeed() {
  if (state.status.mode === "running") return ask("pace", { speed: Number(speed.value) });
}

function show() {
  const { status, about, time } = state;
  const end = (isReplay() ? status.end : about?.duration) ?? 1;
  const reached = status.mode === "running" && status.reached ? ` · ${status.reached.toFixed(1)}× real time` : "";
  play.textContent = status.mode === "running" || (isReplay() && isPlaying) ? "Pause" : "Play";
  for (const control of [play, stepper, speed]) control.disabled = !isLive() && !isReplay();
  clock.textContent = `${time.toFixed(about?.tick < 0.01 ? 3 : 2)} s${isReplay() ? ` of ${end.toFixed(2)}` : reached}`;
  Object.assign(stopper, { hidden: isReplay(), disabled: !isLive() });
  Object.assign(progress, { hidden: isReplay(), max: end, value: time });
  Object.assign(slider, { hidden: !isReplay(), max: end, step: about?.tick ?? 1, value: wanted.time });
}

let ordered = null;
watch("status", ({ status }) => {
  const given = isReplay() ? 1 : status.speed || ordered || 1;
  const speeds = [...new Set([...SPEEDS, given, ...(isReplay() ? [30] : [FLAT_OUT])])].sort((a, b) => a - b);
  setOptions(speed, speeds.map((it) => [String(it), it === FLAT_OUT ? "Flat out" : `${it}×`]));
  if (given !== ordered) speed.value = ordered = given;
});
watch("number", () => ([isPlaying, ordered] = [false, null]));
watch("status link time about", show);

addEventListener("keydown", (event) => {
  const action = { " ": toggle, ".": step }[event.key];
  if (!action || isTyping(event) || (event.key === " " && event.target.closest("button, summary"))) return;
  event.preventDefault();
  guarded(action)();
});
