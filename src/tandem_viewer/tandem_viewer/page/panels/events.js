// The outcome of a run, the board of its tasks, and in a replay the moments to jump to.

import { button, el, fill, note, stack } from "../dom.js";
import { isReplay, state, update, watch } from "../state.js";
import { filmForm } from "./film.js";
import { verdictText } from "./status.js";
import { seek } from "./transport.js";

const [outcome, extremes, board, events] = [stack(), stack(), stack(), stack()];
const table = (rows) => el("table", {}, rows.map(([head, ...cells]) =>
  el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", {}, cell)))));

function jumps(title, entries) {
  const jump = ({ time, who, text, tone, title }) => button(
    [el("time", {}, `${time.toFixed(2)} s`), title && el("b", {}, `${title}: `), el("span", { className: tone }, `${who} ${text}`)],
    () => {
      seek(time);
      update({ selected: who });
    },
  );
  return entries.length > 0 && [el("h3", {}, title), el("ul", { className: "list" }, entries.map((it) => el("li", {}, jump(it))))];
}

watch("events", () => {
  fill(extremes, jumps("Jump to", state.events.filter((it) => it.title)));
  fill(events, jumps("What happened", state.events.filter((it) => !it.title)));
});

watch("tasks", ({ tasks }) => fill(board, tasks.length > 0 && [
  el("h3", {}, "Tasks"), table(tasks.map(({ task, status, actor }) => [task, status, actor])),
]));

let shown;
watch("status", ({ status: { verdict, folder, linked_data: host } }) => {
  filmForm.hidden = !isReplay();
  if (shown === (shown = JSON.stringify([verdict, folder, host]))) return;
  const metrics = Object.entries(verdict?.metrics ?? {}).map(([name, value]) => [name, JSON.stringify(value)]);
  fill(outcome,
    verdict && el("p", { className: verdict.success ? "good" : "bad" }, verdictText(verdict)),
    folder && note(`Recorded in ${folder}`),
    host && !verdict && note(`Linked Data at http://${host}/`),
    verdict && el("details", {}, el("summary", {}, "Metrics"), table(metrics)));
});

export const eventsPanel = {
  id: "events",
  title: "Run",
  isOffered: () => true,
  element: stack(outcome, filmForm, extremes, board, events),
};
