// Says what is shown, how the run is doing, and how it ended.

import { button, byId, el, fill } from "../dom.js";
import { ask } from "../link.js";
import { state, watch } from "../state.js";

const MODES = {
  starting: "Starting", running: "Running", paused: "Paused", ended: "Ended", replay: "Replay",
  connecting: "Connecting", lost: "Reconnecting", closed: "Closed",
};

export const verdictText = ({ success, reason }) => `${success ? "Goal met" : "Goal missed"}: ${reason}`;

function bannerOf(mode, { verdict }) {
  if (mode === "lost") return ["The connection has dropped. Trying again…"];
  if (mode === "closed") return ["The run has ended, and Tandem has closed this page's server."];
  if (mode === "starting") return ["Setting the run up…"];
  if (mode !== "ended") return null;
  if (!verdict) return ["The run has ended without a result. The terminal says why."];
  const outcome = el("span", { className: verdict.success ? "good" : "bad" }, verdictText(verdict));
  return [el("span", {}, el("b", {}, "The run has ended. "), outcome), button("Replay", () => ask("replay"), { className: "main" })];
}

let shown = null;
watch("status link", () => {
  const mode = state.link === "open" ? state.status.mode : state.link;
  if (mode === shown) return;
  shown = byId("mode").dataset.mode = mode;
  byId("mode").textContent = MODES[mode];
  const banner = bannerOf(mode, state.status);
  fill(byId("banner"), banner).hidden = !banner;
});

watch("about", ({ about }) => {
  byId("name").textContent = about?.name ?? "Tandem";
  byId("description").textContent = about ? `${about.description} Seed ${about.seed}.` : "";
  document.title = about ? `${about.name} · Tandem` : "Tandem";
});
