// Builds elements. Whatever is given as a child becomes text, never markup.

export const byId = (id) => document.getElementById(id);

/** `el("button", { onclick, "aria-label": "Go" }, "text", child)`. Empty children are left out. */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (text, action, properties = {}) =>
  el("button", { type: "button", onclick: guarded(action), ...properties }, text);
export const row = (...children) => el("div", { className: "row" }, children);
export const stack = (...children) => el("div", { className: "stack" }, children);
export const note = (...children) => el("p", { className: "note" }, children);
export const field = (label, input) => el("label", { className: "field" }, label, input);
export const checkbox = (label, input) => el("label", { className: "row" }, input, label);
export const numberInput = (properties = {}) => el("input", { type: "number", step: "any", ...properties });

/** Keeps the choice where it is still on offer. An option is a text, or a value and a text. */
export function setOptions(select, options) {
  const pairs = options.map((it) => (Array.isArray(it) ? it : [it, it]));
  if (select.offered === JSON.stringify(pairs)) return;
  const chosen = select.value;
  select.offered = JSON.stringify(pairs);
  fill(select, pairs.map(([value, text]) => el("option", { value }, text)));
  if (pairs.some(([value]) => value === chosen)) select.value = chosen;
}

export function form(onSubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    guarded(onSubmit)();
  };
  return el("form", { className: "row fields", onsubmit: submit }, children);
}

let toastTimer;
export function toast(text, isFault = false) {
  Object.assign(byId("toast"), { textContent: text, hidden: false, className: isFault ? "fault" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), isFault ? 9000 : 4000);
}

/** What the server refused, in words for the user. Any other error is a fault of ours. */
export class Refusal extends Error {}

export function guarded(action, show = (text) => toast(text, true)) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      show(error.message);
      if (!(error instanceof Refusal)) console.error(error);
    }
  };
}

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const words = (name) => name.replaceAll("_", " ");
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
export const isTyping = (event) => event.target.closest("input, select, textarea, dialog");
