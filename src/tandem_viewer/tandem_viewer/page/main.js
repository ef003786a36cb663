// Puts the page together, and keeps asking for frames.

import { byId, Refusal, sleep } from "./dom.js";
import { connect } from "./link.js";
import { fetchFrame, state, update } from "./state.js";
import { drawingCost } from "./scene/view.js";
import "./scene/bodies.js";
import "./scene/overlays.js";
import "./scene/cues.js";
import "./panels/layers.js";
import "./panels/status.js";
import "./panels/scenarios.js";
import { advanceReplay } from "./panels/transport.js";
import { addPanels } from "./panels/tabs.js";
import { assemblyPanel } from "./panels/assembly.js";
import { carePanel } from "./panels/care.js";
import { editPanel } from "./panels/edit.js";
import { eventsPanel } from "./panels/events.js";
import { plotsPanel } from "./panels/plots.js";
import { treesPanel } from "./panels/trees.js";
import { filmIfAsked, isFilming } from "./panels/film.js";

const FRAME_PERIOD = 0.04;
// Without a graphics card, a run gets this many times as much of the processor as its pictures.
const SPARING = 5;

addPanels([assemblyPanel, editPanel, eventsPanel, plotsPanel, treesPanel, carePanel]);
byId("open-keys").onclick = () => byId("keys").showModal();
connect((link) => update({ link }));

async function followFrames() {
  for (;;) {
    const due = sleep(state.status.mode === "running" ? Math.min(Math.max(FRAME_PERIOD, SPARING * drawingCost), 2) : FRAME_PERIOD);
    if (state.link === "open" && !isFilming()) {
      advanceReplay();
      await fetchFrame().catch((error) => (error instanceof Refusal ? sleep(0.5) : console.error(error)));
      filmIfAsked();
    }
    // A hidden page gets no animation frames, and so asks for nothing.
    await Promise.all([due, new Promise(requestAnimationFrame)]);
  }
}
followFrames();
