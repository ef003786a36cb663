// Behaviour trees as nested JSON-LD that can be edited in place. What it does not know, it keeps.

const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
export const BT = "http://www.ajan.de/behavior/bt-ns#";
const ACTN = "http://www.ajan.de/actn#";
const TYPE = `${RDF}type`;
export const LABEL = "http://www.w3.org/2000/01/rdf-schema#label";
const [CHILD, CHILDREN] = [`${BT}hasChild`, `${BT}hasChildren`];
const COMPOSITES = ["Sequence", "Priority", "Parallel", "PrioParallel"];
const DECORATORS = ["Invert", "IsSucceeding", "IsFailing", "UntilFail", "UntilSuccess", "Repeater"];
const TREES = ["BehaviorTree", "Root"];
const FORMS = { Condition: "ASK", Update: "UPDATE", Write: "CONSTRUCT" };

export const localName = (iri) => iri.split(/[#/:]/).at(-1);
const text = (value) => [{ "@value": value }];
const whole = (value) => [{ "@value": String(value), "@type": "http://www.w3.org/2001/XMLSchema#integer" }];
const query = (sparql) => [{ [`${BT}sparql`]: text(sparql) }];

function action(label, name, goal) {
  const binding = [{ "urn:tandem:ns#rosAction": text(name) }];
  return {
    [TYPE]: [{ "@id": `${BT}Action` }],
    [LABEL]: text(label),
    [`${BT}definition`]: [{ [TYPE]: [{ "@id": `${ACTN}ServiceAction` }], [`${ACTN}runBinding`]: binding }],
    [`${BT}context`]: [{ "@id": "urn:tandem:ns#lastGoal" }],
    [`${BT}inputs`]: [{ "@list": query(`CONSTRUCT {\n  [] ${goal}\n} WHERE {}`) }],
  };
}

/** What a new node of each kind starts with. */
const TEMPLATES = {
  ...Object.fromEntries([...COMPOSITES, ...DECORATORS, "Success", "Fail"].map((kind) => [kind, {}])),
  Repeater: { [`${BT}setTimes`]: [{ [`${BT}intValue`]: whole(2) }] },
  Wait: { [`${BT}milliseconds`]: whole(1000) },
  Condition: { [`${BT}query`]: query("ASK { ?agent a ajan:This }") },
  Update: { [`${BT}query`]: query('INSERT { ?agent rdfs:comment "noted" }\nWHERE { ?agent a ajan:This }') },
  Write: { [`${BT}query`]: query('CONSTRUCT { ?agent rdfs:comment "noted" }\nWHERE { ?agent a ajan:This }') },
  "Walk to": action("Walk to", "perform", 'ros:actions ( [ ros:action "walk_to" ; ros:at ( [ ros:x 1 ; ros:y 1 ] ) ] )'),
  "Drive to": action("Drive to", "navigate_to_pose", "ros:pose [ ros:pose [ ros:position [ ros:x 1 ; ros:y 1 ] ] ]"),
};
export const NEW_KINDS = Object.keys(TEMPLATES);

export const newNode = (kind) => structuredClone({ [TYPE]: [{ "@id": BT + kind }], [LABEL]: text(kind), ...TEMPLATES[kind] });
export const kindOf = (node) => localName(node[TYPE]?.[0]["@id"] ?? "Unknown");
export const labelOf = (node) => node[LABEL]?.[0]["@value"] || (node["@id"] ? localName(node["@id"]) : kindOf(node));

/** The array that holds a node's children, and whether one more fits. Null for a leaf. */
export function childrenOf(node) {
  if (CHILDREN in node || COMPOSITES.includes(kindOf(node))) {
    const values = node[CHILDREN] ?? [{ "@list": [] }];
    return { items: values[0]?.["@list"] ?? values, hasRoom: true, adopt: () => (node[CHILDREN] = values) };
  }
  if (!(CHILD in node || [...DECORATORS, ...TREES].includes(kindOf(node)))) return null;
  const items = node[CHILD] ?? [];
  return { items, hasRoom: items.length === 0, adopt: () => (node[CHILD] = items) };
}

export class Library {
  /** `flat` is JSON-LD with an entry for each subject, or for each run of its statements. */
  constructor(flat) {
    const described = new Map();
    for (const { "@id": id, "@type": kinds = [], ...properties } of flat) {
      const node = described.get(id) ?? described.set(id, {}).get(id);
      if (kinds.length) properties[TYPE] = kinds.map((kind) => ({ "@id": kind }));
      for (const [key, values] of Object.entries(properties)) (node[key] ??= []).push(...values);
    }
    const named = [...described.keys()].filter((id) => !id.startsWith("_:"));
    this.subjects = new Map(named.map((id) => [id, { "@id": id, ...nested(described, id, [id]) }]));
    this.given = new Map(named.map((id) => [id, JSON.stringify(this.subjects.get(id))]));
  }

  get trees() {
    return [...this.subjects.values()].filter((node) => TREES.includes(kindOf(node)));
  }

  /** A named node is described once, wherever it is used. */
  resolve = (value) => this.subjects.get(value["@id"]) ?? value;

  changed() {
    return [...this.subjects.values()].filter((node) => JSON.stringify(node) !== this.given.get(node["@id"]));
  }

  /** Depth first. `entry` is the node as its parent's `siblings` hold it. */
  *rows(entry, parent = null, siblings = [entry]) {
    const row = { entry, node: this.resolve(entry), parent, siblings, depth: parent ? parent.depth + 1 : 0 };
    yield row;
    for (let above = parent; above; above = above.parent) if (above.node === row.node) return;
    const items = childrenOf(row.node)?.items ?? [];
    for (const child of items) yield* this.rows(child, row, items);
  }

  /** The literals of a node and of what it refers to, but not those of its children or of other nodes. */
  *fields(node, path = [], seen = new Set([node]), kind = kindOf(node)) {
    for (const [key, values] of Object.entries(node)) {
      if (["@id", TYPE, LABEL, CHILD, CHILDREN].includes(key)) continue;
      for (const value of values.flatMap((it) => it["@list"] ?? it).map(this.resolve)) {
        const [name, isQuery] = [localName(key), localName(key) === "sparql"];
        const title = (isQuery && path.length ? path : [...path, name]).join(" › ");
        if ("@value" in value) yield { title, value, isQuery, form: (title === "query" && FORMS[kind]) || "" };
        else if (!seen.has(value) && !childrenOf(value)) yield* this.fields(value, [...path, name], seen.add(value), kind);
      }
    }
  }

  /** A tree and every named thing that it needs. */
  closure(tree) {
    const found = new Set([tree]);
    for (const node of found) {
      JSON.stringify(node, (key, value) => {
        if (key === "@id" && this.subjects.has(value)) found.add(this.subjects.get(value));
        return value;
      });
    }
    return [...found];
  }
}

/** A subject's properties, with its blank nodes and lists in place. */
function nested(described, id, above) {
  function valueOf(value) {
    const name = value["@id"];
    if (name === `${RDF}nil`) return { "@list": [] };
    if (!name?.startsWith("_:") || above.includes(name)) return { ...value };
    const cells = [];
    let cell = name;
    for (; described.get(cell)?.[`${RDF}first`] && described.get(cell)[`${RDF}rest`] && !cells.includes(cell);) {
      cells.push(cell);
      cell = described.get(cell)[`${RDF}rest`][0]["@id"];
    }
    if (cell === `${RDF}nil`) return { "@list": cells.map((it) => valueOf(described.get(it)[`${RDF}first`][0])) };
    return nested(described, name, [...above, name]);
  }
  return Object.fromEntries(Object.entries(described.get(id) ?? {}).map(([key, values]) => [key, values.map(valueOf)]));
}
