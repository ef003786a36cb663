// An agent's behaviour trees with their status, and what the agent knows.

import { button, checkbox, el, field, fill, guarded, note, row, setOptions, stack } from "../dom.js";
import { get } from "../linked_data.js";
import { canEdit, state, wanted, watch } from "../state.js";
import { openTreeEditor } from "./tree_editor.js";

const MOST_STATEMENTS = 400;
const VERSION = /, version \d+$/;
const SHORT = [
  [/<urn:tandem:ns#(\w+)>/g, "td:$1"], [/<urn:tandem:ros#([\w.]+)>/g, "ros:$1"],
  [/<[^>]*-rdf-syntax-ns#type>/g, "a"], [/<[^>]*\/(?:rdf-schema#)(\w+)>/g, "rdfs:$1"],
  [/<[^>]*\/ldp#(\w+)>/g, "ldp:$1"], [/<[^>]*\/ajan-ns#(\w+)>/g, "ajan:$1"],
  [/\^\^<[^>]*>/g, ""], [/<http:\/\/127\.0\.0\.1:\d+\//g, "</"],
];

const agent = el("select", { onchange: follow });
const activeOnly = el("input", { type: "checkbox", checked: true, onchange: showTrees });
const trees = stack();
const edit = button("Edit…", () => openTreeEditor(currentTrees()[0]?.[1][0][2]));

function follow() {
  wanted.agent = state.tab === "trees" ? agent.value || null : null;
  const isEditable = canEdit() && !(agent.value in (state.about?.robots ?? {}) && !state.about.agents.includes(agent.value));
  edit.hidden = knowledge.hidden = !isEditable;
  if (knowledge.agent !== agent.value) Object.assign(knowledge, { agent: agent.value, open: false });
}

/** A tree that has been revised takes the place of the one before it. */
const currentTrees = () => [...new Map(Object.entries(state.trees).map(([name, nodes]) => [name.replace(VERSION, ""), nodes]))];

function* rowsOf(node, children, depth) {
  const [number, , label, kind, status, remark] = node;
  const about = el("small", {}, [label !== kind && kind, remark].filter(Boolean).join(": "));
  const item = el("li", { "data-status": status, title: `${status} ${remark}`, ariaLabel: `${label}, ${status}` }, label, about);
  item.style.setProperty("--depth", depth);
  yield item;
  const below = activeOnly.checked && depth && status !== "RUNNING" ? [] : (children.get(number) ?? []);
  for (const child of kind === "LoadBehavior" ? below.slice(-1) : below) yield* rowsOf(child, children, depth + 1);
}

const lists = new Map();
function showTrees() {
  const shown = currentTrees().map(([name, nodes]) => {
    if (!lists.has(name)) lists.set(name, el("ul", { className: "tree", ariaLabel: name, tabIndex: 0 }));
    const children = Map.groupBy(nodes, (node) => node[1]);
    return fill(lists.get(name), [...rowsOf(children.get(-1)[0], children, 0)]);
  });
  if (shown.length !== trees.children.length || shown.some((it) => !it.isConnected)) fill(trees, shown);
}

let statements = [];
const filter = el("input", { type: "search", oninput: showKnowledge });
const [known, count] = [el("pre", { tabIndex: 0, ariaLabel: "Statements" }), note()];
const knowledge = el("details", { ontoggle: guarded(() => knowledge.open && readKnowledge()) },
  el("summary", {}, "Knowledge"),
  stack(el("div", { className: "row fields" }, field("Only statements with", filter), button("Read again", readKnowledge)), count, known));

async function readKnowledge() {
  const text = await (await get(`/ajan/agents/${agent.value}/knowledge`, "application/n-triples")).text();
  statements = SHORT.reduce((all, [long, short]) => all.replace(long, short), text).split("\n").filter(Boolean);
  knowledge.readAt = state.time;
  showKnowledge();
}

function showKnowledge() {
  const found = statements.filter((line) => line.toLowerCase().includes(filter.value.toLowerCase()));
  known.textContent = found.slice(0, MOST_STATEMENTS).join("\n");
  count.textContent = `${Math.min(found.length, MOST_STATEMENTS)} of ${statements.length} statements, as of ${knowledge.readAt?.toFixed(1)} s`;
}

watch("agents", () => setOptions(agent, state.agents));
watch("agents tab status", follow);
watch("trees", showTrees);

export const treesPanel = {
  id: "trees",
  title: "Trees",
  isOffered: () => state.agents.length > 0,
  element: stack(el("div", { className: "row fields" }, field("Agent", agent), edit), knowledge, row(checkbox("Only branches that are running", activeOnly)), trees),
};
