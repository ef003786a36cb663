// What is shown now, in the parts that the viewer sends, and what the page wants to see next.

import { ask } from "./link.js";

const nothing = () => ({
  status: { mode: "starting" }, about: null, time: 0, has_begun: false, scene: null,
  poses: {}, placed: {}, joints: {},
  zones: {}, contacts: [], guards: {}, risks: {}, lidar: {}, map: {}, paths: {}, camera: {},
  trails: null, signals: [], agents: [], trees: {}, activities: {}, tasks: [], speech: [], alerts: [],
  parts: {}, knocks: [], cues: null, supports: null, hands: {}, events: [], can_save: false,
});

/** Beside those parts, it has `number` (of the run on show), `link`, `layers`, `tab` and `selected`. */
export const state = { ...nothing(), number: 0, link: "connecting", layers: {}, tab: "", selected: null };
export const wanted = { time: 0, agent: null };
const watchers = [];

/** Calls `react` whenever one of these parts has changed. */
export function watch(parts, react) {
  watchers.push({ parts: parts.split(" "), react });
}

export function update(changes) {
  Object.assign(state, changes);
  for (const { parts, react } of watchers) if (parts.some((part) => part in changes)) react(state);
}

export async function fetchFrame() {
  const layers = Object.keys(state.layers).filter((name) => state.layers[name]);
  if (state.tab === "care") layers.push("camera");
  const { number, ...news } = await ask("frame", { ...wanted, layers });
  if (number !== undefined && number !== state.number) {
    wanted.time = 0;
    update({ ...nothing(), number, selected: null });
  }
  update(news);
}

export const isLive = () => state.link === "open" && ["running", "paused"].includes(state.status.mode);
export const isReplay = () => state.status.mode === "replay";
export const canEdit = () => isLive() && Boolean(state.status.linked_data);
