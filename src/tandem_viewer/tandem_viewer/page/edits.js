// The changes that the page makes to the world, each with the way to undo it.

import { guarded, isTyping, sleep, toast } from "./dom.js";
import * as data from "./linked_data.js";
import { canEdit, state, update, watch } from "./state.js";

const GOAL_PERIOD = 1;
let done = [];
let queue = Promise.resolve();

/** One after another, so that they are undone in the order in which they took effect. */
function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/** `change` returns the function that takes it back. */
const perform = (what, change) => inTurn(async () => {
  done.push({ what, undo: await change() });
  update({ last_edit: what });
});

export const undo = () => inTurn(async () => {
  const last = done.pop();
  update({ last_edit: done.at(-1)?.what });
  await last?.undo();
  if (last) toast(`Undone: ${last.what}.`);
});

watch("number", () => {
  done = [];
  update({ last_edit: null });
});
addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event) && canEdit()) guarded(undo)();
});

const objectPath = (name) => `/world/objects/${name}/`;

export function move(name, from, to) {
  const path = name in state.about.robots ? `/world/robots/${name}/` : objectPath(name);
  const parts = { position: [0, 3], orientation: [3, 7] };
  const putAt = async (pose) => {
    await Promise.all(Object.entries(parts).map(([part, span]) => data.put(`${path}pose/${part}`, data.fields(pose.slice(...span)))));
  };
  return perform(`moving ${name}`, async () => {
    await putAt(to);
    return () => putAt(from);
  });
}

/** `description` is Turtle without a place. Returns the new object's name. */
export async function add(wish, description, place) {
  let path;
  await perform(`adding ${wish}`, async () => {
    path = await data.post("/world/objects/", `${description} ; td:position [ ${data.fields(place)} ]`, wish);
    return () => data.remove(path);
  });
  return path.split("/").at(-2);
}

export const remove = (name) => perform(`deleting ${name}`, async () => {
  await data.remove(objectPath(name));
  return () => data.post("/world/objects/", `td:restores <${objectPath(name)}>`);
});

export function setProperties(name, before, after) {
  const putAll = ({ color, size, mass }) => data.put(
    `${objectPath(name)}body/properties`,
    `td:color ${data.literal(color)} ; td:size [ ${data.fields(size)} ]${mass === null ? "" : ` ; td:kilograms ${mass}`}`,
  );
  return perform(`changing ${name}`, async () => {
    await putAll(after);
    return () => putAll(before);
  });
}

const zonePath = (name) => `/world/zones/${name}`;
const putZone = (name, outline) => data.put(zonePath(name), `ros:points ( ${outline.map((it) => `[ ${data.fields(it)} ]`).join(" ")} )`);

export const addZone = (name, outline) => perform(`drawing ${name}`, async () => {
  await putZone(name, outline);
  return () => data.remove(zonePath(name));
});

export const removeZone = (name, outline) => perform(`deleting ${name}`, async () => {
  await data.remove(zonePath(name));
  return () => putZone(name, outline);
});

/** A robot arrives facing the way that it came. Undoing cancels the goal. */
export const send = (name, { x, y }) => perform(`sending ${name}`, async () => {
  const [fromX, fromY] = state.poses[state.about.markers[name]];
  const half = Math.atan2(y - fromY, x - fromX) / 2;
  const pose = data.poseFields([x, y, 0], [0, 0, Math.sin(half), Math.cos(half)]);
  const goal = await (name in state.about.robots
    ? data.post(`/world/robots/${name}/actions/navigate_to_pose/`, `ros:pose [ ros:pose [ ${pose} ] ]`)
    : data.post(`/world/people/${name}/actions/perform/`, `ros:actions ( [ ros:action "walk_to" ; ros:at ( [ ${data.fields([x, y, 0])} ] ) ] )`));
  const trip = { goal, name, number: state.number, isCancelled: false };
  guarded(tellOutcome)(trip);
  return () => {
    trip.isCancelled = true;
    return data.remove(goal);
  };
});

async function tellOutcome(trip) {
  for (;;) {
    await sleep(GOAL_PERIOD);
    if (trip.isCancelled || trip.number !== state.number || !canEdit()) return;
    const nodes = await data.poll(trip.goal);
    if (!nodes) return;
    const said = (key) => nodes.find((node) => node[`urn:tandem:${key}`])?.[`urn:tandem:${key}`][0]["@value"];
    const status = said("ns#status");
    if (status === "succeeded") return toast(`${trip.name} has arrived.`);
    if (status !== "sent" && status !== "executing") {
      return toast(`${trip.name} did not get there: ${said("ros#reason") || said("ros#error_msg") || status}`, true);
    }
  }
}
