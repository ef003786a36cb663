// The side panels. Each has an `id`, a `title`, its `element` and `isOffered()`.

import { byId, el, fill } from "../dom.js";
import { state, update, watch } from "../state.js";

export function addPanels(panels) {
  const tabs = panels.map(({ id, title, element }) => {
    Object.assign(element, { id: `${id}-panel`, role: "tabpanel", ariaLabel: title, hidden: true });
    return el("button", { role: "tab", hidden: true, "aria-controls": element.id, onclick: () => update({ tab: id }) }, title);
  });
  fill(byId("tabs"), tabs);
  fill(byId("panels"), panels.map((it) => it.element));

  byId("tabs").onkeydown = ({ key }) => {
    const offered = tabs.filter((tab) => !tab.hidden);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && offered.at((offered.indexOf(document.activeElement) + step) % offered.length);
    next?.focus();
    next?.click();
  };

  watch("about status agents tab", () => {
    const offered = state.about ? panels.filter((it) => it.isOffered()) : [];
    const shown = offered.find((it) => it.id === state.tab) ?? offered[0];
    panels.forEach((panel, at) => {
      Object.assign(tabs[at], { hidden: !offered.includes(panel), ariaSelected: panel === shown, tabIndex: panel === shown ? 0 : -1 });
      panel.element.hidden = panel !== shown;
    });
    if ((shown?.id ?? "") !== state.tab) update({ tab: shown?.id ?? "" });
  });
}
