// The dialog in which trees are changed, put in force, and saved as Turtle.

import { button, byId, download, el, field, fill, guarded, note, Refusal, setOptions, stack, toast } from "../dom.js";
import { ask } from "../link.js";
import { get, JSON_LD, postJsonLd } from "../linked_data.js";
import { childrenOf, kindOf, LABEL, labelOf, Library, NEW_KINDS, newNode } from "../tree_model.js";

const BEHAVIOURS = "/ajan/behaviours";
const TYPING_PAUSE = 250;

const dialog = byId("tree-editor");
const tree = el("select", { onchange: () => show(null) });
const kind = el("select", { ariaLabel: "Kind of the new node" });
const outline = el("ul", { className: "tree", role: "tree", ariaLabel: "Nodes", onkeydown: onKey });
const [details, fault] = [stack(), el("p", { className: "fault grow", role: "alert" })];
const within = (action) => guarded(action, (text) => (fault.textContent = text));

let library;
let rows = [];
let chosen;
// The queries that have been typed in, each with the promise of what is wrong with it.
let checks;

const at = () => chosen.siblings.indexOf(chosen.entry);
const detach = () => chosen.siblings.splice(at(), 1)[0];
const roomIn = (node) => (node && childrenOf(node)?.hasRoom ? childrenOf(node) : null);
const before = () => at() > 0 && library.resolve(chosen.siblings[at() - 1]);

function insert(children, index, entry) {
  children.adopt();
  children.items.splice(index, 0, entry);
  return entry;
}

function add() {
  const entry = library.subjects.has(kind.value) ? { "@id": kind.value } : newNode(kind.value);
  const [inside, beside] = [roomIn(chosen.node), roomIn(chosen.parent?.node)];
  if (inside) return insert(inside, 0, entry);
  if (beside) return insert(beside, at() + 1, entry);
  // Its place takes one node, so the new one takes that place, with the old one below it.
  if (!childrenOf(entry)) throw new Refusal("There is room for one node here. Add a Sequence first.");
  insert(childrenOf(entry), 0, chosen.siblings.splice(at(), 1, entry)[0]);
  return entry;
}

function shift(step) {
  const [index, { siblings }] = [at() + step, chosen];
  siblings.splice(index, 0, detach());
  return chosen.entry;
}

// Each says when it can be done, and returns the entry that is chosen afterwards.
const ACTIONS = {
  Add: [() => chosen.parent || roomIn(chosen.node), add],
  Up: [() => at() > 0, () => shift(-1)],
  Down: [() => at() < chosen.siblings.length - 1, () => shift(1)],
  Out: [() => roomIn(chosen.parent?.parent?.node), () =>
    insert(roomIn(chosen.parent.parent.node), chosen.parent.siblings.indexOf(chosen.parent.entry) + 1, detach())],
  In: [() => roomIn(before()), () => insert(roomIn(before()), Infinity, detach())],
  Delete: [() => chosen.parent, () => detach() && chosen.parent.entry],
};

const act = within((name) => {
  const [isPossible, carryOut] = ACTIONS[name];
  fault.textContent = "";
  if (isPossible()) show(carryOut());
});
const buttons = Object.keys(ACTIONS).map((name) => button(name, () => act(name)));

function onKey(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const moves = { ArrowUp: "Up", ArrowDown: "Down", ArrowLeft: "Out", ArrowRight: "In" };
  const name = event.key === "Delete" ? "Delete" : event.shiftKey && moves[event.key];
  if (name) act(name);
  else if (step) choose(rows[rows.indexOf(chosen) + step] ?? chosen);
  else return;
  event.preventDefault();
  chosen.item.focus();
}

const caption = (node) => [labelOf(node), el("small", {}, kindOf(node))];

function show(entry) {
  rows = [...library.rows({ "@id": tree.value })];
  for (const row of rows) {
    row.item = el("li", { role: "treeitem", ariaLevel: row.depth + 1, onclick: () => choose(row) }, caption(row.node));
    row.item.style.setProperty("--depth", row.depth);
  }
  fill(outline, rows.map((row) => row.item));
  choose(rows.find((row) => row.entry === entry) ?? rows[0]);
}

function choose(row) {
  chosen = row;
  for (const { item } of rows) Object.assign(item, { ariaSelected: item === row.item, tabIndex: item === row.item ? 0 : -1 });
  row.item.scrollIntoView({ block: "nearest" });
  Object.values(ACTIONS).forEach(([isPossible], index) => (buttons[index].disabled = !isPossible()));
  const label = el("input", { value: labelOf(row.node) });
  label.oninput = () => {
    row.node[LABEL] = [{ "@value": label.value }];
    for (const each of rows) if (each.node === row.node) fill(each.item, caption(row.node));
  };
  fill(details,
    field("Label", label), [...library.fields(row.node)].map(fieldFor),
    row.node["@id"] && row.parent && note("This node has a name, so a change holds wherever it is used."));
}

function fieldFor({ title, value, isQuery, form }) {
  const lines = value["@value"].split("\n").length;
  const input = el(isQuery || lines > 1 ? "textarea" : "input", { value: value["@value"], rows: Math.min(lines + 3, 18), spellcheck: false });
  const message = el("p", { className: "fault", role: "alert" });
  const tell = async (check) => {
    const wrong = await check;
    if (checks.get(value) === check) [message.textContent, input.ariaInvalid] = [wrong ?? "", Boolean(wrong)];
  };
  input.oninput = () => {
    const text = (value["@value"] = input.value);
    if (!isQuery) return;
    const check = new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE))
      .then(() => (text === value["@value"] ? ask("check_query", { text, form }) : null))
      .catch((error) => error.message);
    checks.set(value, check);
    tell(check);
  };
  tell(checks.get(value));
  return [field(title, input), message];
}

async function refuseFaults() {
  for (const row of library.trees.flatMap((it) => [...library.rows(it)])) {
    for (const { value } of library.fields(row.node)) {
      const wrong = await checks.get(value);
      if (wrong) throw new Refusal(`${labelOf(row.node)}: ${wrong}`);
    }
  }
}

async function apply() {
  await refuseFaults();
  if (library.changed().length) {
    await postJsonLd(BEHAVIOURS, library.changed());
    toast("The agents that run this tree start it over.");
  }
  dialog.close();
}

async function saveTurtle() {
  await refuseFaults();
  const root = library.subjects.get(tree.value);
  download(`${labelOf(root)}.ttl`, await ask("turtle", { nodes: library.closure(root) }), "text/turtle");
}

fill(dialog, stack(
  el("div", { className: "row fields wrap" }, field("Tree", tree), kind, buttons),
  el("div", { className: "columns" }, outline, details),
  el("div", { className: "row end" }, fault,
    button("Cancel", () => dialog.close()), button("Save as Turtle", within(saveTurtle)), button("Apply", within(apply), { className: "main" })),
));

/** At the tree with this label, if there is one. */
export async function openTreeEditor(label) {
  [library, checks] = [new Library(await (await get(BEHAVIOURS, JSON_LD)).json()), new Map()];
  setOptions(tree, library.trees.map((it) => [it["@id"], labelOf(it)]));
  setOptions(kind, [...NEW_KINDS, ...library.trees.map((it) => [it["@id"], `Tree: ${labelOf(it)}`])]);
  tree.value = (library.trees.find((it) => labelOf(it) === label) ?? library.trees[0])["@id"];
  fault.textContent = "";
  dialog.showModal();
  show(null);
}
