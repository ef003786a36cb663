// Renders a replay picture by picture, for the viewer to encode.

import { el, field, form, guarded, note, numberInput, Refusal, setOptions, stack } from "../dom.js";
import { ask } from "../link.js";
import { fetchFrame, isReplay, state, wanted, watch } from "../state.js";
import { lookAtWhole } from "../scene/bodies.js";
import { allLoaded } from "../scene/shapes.js";
import { canvas, draw, fixSize } from "../scene/view.js";

const ASPECT = 16 / 9;
const SIZES = { mp4: { width: 1280, rate: 25 }, webm: { width: 1280, rate: 25 }, gif: { width: 800, rate: 10 } };

let filming = null;
export const isFilming = () => filming !== null;

const even = (pixels) => 2 * Math.round(pixels / 2);

function captioned(speed) {
  const picture = el("canvas", { width: canvas.width, height: canvas.height });
  const pen = picture.getContext("2d");
  draw();
  pen.drawImage(canvas, 0, 0);
  Object.assign(pen, { font: "600 14px system-ui, sans-serif", fillStyle: "#1c2430" });
  pen.fillText(`${state.about.name} · ${state.time.toFixed(1)} s${speed === 1 ? "" : ` · ${speed}×`}`, 12, picture.height - 12);
  return picture.toDataURL("image/png");
}

/** Returns the film's path. It keeps the user's view, unless it `showsWhole`. */
async function film({ kind, start, end, speed, width, rate }, showsWhole) {
  const total = Math.floor(((end - start) / speed) * rate) + 1;
  if (!(start < end && speed > 0)) throw new Refusal("A film must start before it ends, at a speed above 0.");
  filming = { isCancelled: false };
  make.textContent = "Cancel";
  try {
    fixSize([even(width), even(width / ASPECT)]);
    await allLoaded();
    if (showsWhole) lookAtWhole();
    draw();
    for (let number = 0; number < total; number++) {
      if (filming.isCancelled) return null;
      wanted.time = start + (number * speed) / rate;
      progress.textContent = `Picture ${number + 1} of ${total}`;
      await fetchFrame();
      await allLoaded();
      await ask("film_picture", { picture: captioned(speed), is_first: number === 0 });
    }
    progress.textContent = "Encoding…";
    return await ask("film_end", { kind, rate });
  } finally {
    [filming, progress.textContent, make.textContent] = [null, "", "Export"];
    fixSize(null);
  }
}

// `tandem replay --export` opens the page with its wishes in the address.
let asked = Object.fromEntries(new URLSearchParams(location.search));
export function filmIfAsked() {
  if (!asked.film || !isReplay()) return;
  const numbers = ["start", "end", "speed", "width", "rate"].map((key) => [key, Number(asked[key])]);
  guarded(film)({ kind: asked.film, ...Object.fromEntries(numbers) }, true);
  asked = {};
}

const [start, end, speed] = [0, 0, 1].map((value) => numberInput({ value, min: 0, required: true }));
const [kind, make, progress] = [el("select"), el("button", {}, "Export"), note()];
setOptions(kind, Object.keys(SIZES));
progress.role = "status";
watch("status", () => isReplay() && (end.value = state.status.end));

async function exportFilm() {
  if (filming) return (filming.isCancelled = true);
  const take = { kind: kind.value, start: start.valueAsNumber, speed: speed.valueAsNumber, ...SIZES[kind.value] };
  const path = await film({ ...take, end: Math.min(end.valueAsNumber, state.status.end) }, false);
  progress.textContent = path ? `Saved as ${path}` : "";
}

const fields = form(exportFilm, field("From (s)", start), field("To (s)", end), field("Speed", speed), field("Format", kind), make);
export const filmForm = el("details", {}, el("summary", {}, "Video or GIF"), stack(fields, progress));
