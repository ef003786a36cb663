// Plots of any of the run's signals over time.

import uPlot from "../vendor/uplot.js";
import { button, el, field, form, note, Refusal, row, setOptions, sleep, stack } from "../dom.js";
import { ask } from "../link.js";
import { isReplay, state, watch } from "../state.js";
import { seek } from "./transport.js";

const PERIOD = 0.5;
const MOST_POINTS = 30_000;
const TELLING = [/\.gap_to_people_m$/, /\.force_n$/, /\.rula$/, /\.speed_m_s$/, /2\.effort_nm$/, /\.z_m$/];
const AT_FIRST = 3;

const plots = new Map();
const list = stack();
const names = el("datalist", { id: "signals" });
const wish = el("input", { placeholder: "Type part of a name", required: true });
wish.setAttribute("list", names.id);

function markNow(chart) {
  if (!isReplay()) return;
  chart.ctx.fillStyle = "#e8772e";
  chart.ctx.fillRect(chart.valToPos(state.time, "x", true) - 1, chart.bbox.top, 2, chart.bbox.height);
}

function addPlot(name) {
  if (plots.has(name)) return;
  const axis = { stroke: "#566173", grid: { stroke: "#eceff3" }, ticks: { show: false }, font: "11px system-ui" };
  const chart = new uPlot({
    width: 300, height: 135, legend: { show: false }, scales: { x: { time: false } }, cursor: { y: false, drag: { x: false } },
    axes: [{ ...axis, size: 22 }, { ...axis, size: 46 }],
    series: [{}, { stroke: "#1a62d6", width: 1.5, points: { show: false } }],
    hooks: { draw: [markNow] },
  }, [[], []]);
  chart.over.onclick = () => isReplay() && seek(chart.posToVal(chart.cursor.left, "x"));
  const latest = el("output", { ariaLive: "off" });
  const title = row(el("b", { className: "grow note" }, name), latest, button("×", () => removePlot(name), { ariaLabel: `Remove ${name}` }));
  const element = el("figure", {}, title, chart.root);
  plots.set(name, { chart, element, latest, times: [], values: [] });
  list.append(element);
}

function removePlot(name) {
  plots.get(name).chart.destroy();
  plots.get(name).element.remove();
  plots.delete(name);
}

async function extend(name, plot) {
  const news = plot.isWhole ? null : await ask("series", { name, since: plot.times.at(-1) ?? -1 });
  if (!plots.has(name)) return;
  if (news?.times.length) {
    plot.times = plot.times.concat(news.times).slice(-MOST_POINTS);
    plot.values = plot.values.concat(news.values).slice(-MOST_POINTS);
    plot.chart.setData([plot.times, plot.values]);
  } else if (plot.isWhole) plot.chart.redraw(false);
  plot.isWhole = isReplay();
  const value = plot.values[plot.chart.cursor.idx ?? plot.times.findLastIndex((time) => !isReplay() || time <= state.time)];
  plot.latest.value = typeof value === "number" ? Number(value.toPrecision(3)) : "–";
}

async function keepPlotting() {
  for (;; await sleep(PERIOD)) {
    for (const entry of state.tab === "plots" && state.link === "open" && !document.hidden ? plots : []) {
      await extend(...entry).catch((error) => error instanceof Refusal || console.error(error));
    }
  }
}
keepPlotting();

let hasDefaults = false;
watch("number", () => {
  [...plots.keys()].forEach(removePlot);
  hasDefaults = false;
});
watch("signals", ({ signals }) => {
  setOptions(names, signals);
  if (hasDefaults || !signals.length) return;
  hasDefaults = true;
  TELLING.map((pattern) => signals.find((it) => pattern.test(it))).filter(Boolean).slice(0, AT_FIRST).forEach(addPlot);
});

function addWished() {
  const text = wish.value.trim();
  const name = state.signals.find((it) => it === text) ?? state.signals.find((it) => it.includes(text));
  if (!name) throw new Refusal(`No signal has "${text}" in its name.`);
  addPlot(name);
  wish.value = "";
}

const hint = note("Click in a plot to jump there.");
watch("status", () => (hint.hidden = !isReplay()));

export const plotsPanel = {
  id: "plots",
  title: "Plots",
  isOffered: () => true,
  element: stack(form(addWished, field("Signal", wish), el("button", {}, "Plot")), names, hint, list),
};
