// The list of scenarios to start.

import { button, byId, checkbox, el, field, fill, guarded, note, numberInput, stack } from "../dom.js";
import { ask } from "../link.js";
import { isLive, state } from "../state.js";

const dialog = byId("scenarios");

/** With `takingPart`, the run's own scenario comes up with a role for the user. */
export async function openScenarios(takingPart = false) {
  const scenarios = await ask("offers");
  const seed = numberInput({ min: 0, step: 1, placeholder: "The scenario's own" });
  const settings = el("textarea", { rows: 4, spellcheck: false });
  const takesPart = el("input", { type: "checkbox", checked: takingPart });
  const [details, fault] = [stack(), el("p", { className: "fault", role: "alert" })];
  let chosen;

  const entries = scenarios.map((it) => button([el("b", {}, it.name), " ", el("span", { className: "note" }, it.description)], () => choose(it)));
  function choose(scenario) {
    chosen = scenario;
    entries.forEach((entry, at) => (entry.ariaCurrent = scenarios[at] === scenario));
    fill(details,
      el("h2", {}, scenario.name), el("p", {}, scenario.description),
      field("Seed", seed), field("Settings, one KEY=VALUE a line", settings),
      scenario.settings.length > 0 && note(`Any key of the scenario, or: ${scenario.settings.join(", ")}`),
      scenario.taking_part.length > 0 && checkbox("I take part, as the care-giver or with the mouse", takesPart),
      isLive() && note("The present run ends. It keeps its recording, but edits that you have not saved are gone."),
      fault);
  }

  async function start() {
    const typed = settings.value.split("\n").map((line) => line.trim()).filter(Boolean);
    const overrides = [...(takesPart.checked ? chosen.taking_part : []), ...typed];
    fault.textContent = "";
    await ask("start", { scenario: chosen.scenario, seed: seed.value || null, overrides });
    dialog.close();
  }

  fill(dialog, stack(
    el("div", { className: "columns" }, el("ul", { className: "list" }, entries.map((it) => el("li", {}, it))), details),
    el("div", { className: "row end" },
      button("Cancel", () => dialog.close()),
      button("Start", guarded(start, (text) => (fault.textContent = text)), { className: "main" })),
  ));
  choose(scenarios.find((it) => it.scenario === state.status.scenario) ?? scenarios[0]);
  if (takingPart) seed.value = state.about.seed;
  dialog.showModal();
}

byId("open-scenarios").onclick = guarded(() => openScenarios());
