// The open study: what is shown, and the edits that change it. Views redraw on its events.
import { ask, complain, explain, find, latest, post } from "./common.js";

const { duration, rate } = find("#bench").dataset;
export const study = { duration: +duration, rate: +rate, time: 0, span: null, view: [0, +duration], state: null };

const events = new EventTarget();
export const on = (names, listener) => {
  for (const name of names.split(" ")) events.addEventListener(name, listener);
};
export const emit = (name) => events.dispatchEvent(new Event(name));

export const refresh = latest(async () => {
  study.state = await (await ask("state", { start_s: study.view[0], end_s: study.view[1] })).json();
  emit("state");
});

// Edits go one after another, in the order in which they were made.
let queue = Promise.resolve();
export function change(path, body) {
  queue = queue
    .then(() => post(path, typeof body === "function" ? body() : body))
    .then(() => complain(""), explain)
    .then(refresh)
    .catch(explain);
}
export const edit = (body) => change("edit", body);
export const paint = (...strokes) =>
  edit({
    kind: "label",
    strokes: strokes
      .filter(([start, end]) => end > start)
      .map(([start_s, end_s, label]) => ({ start_s, end_s, label })),
  });
export const spanned = ([start_s, end_s] = study.span ?? [0, study.duration]) => ({ start_s, end_s });

export function look(middle, width) {
  width = Math.min(Math.max(width, 1), study.duration);
  const start = Math.min(Math.max(middle - width / 2, 0), study.duration - width);
  study.view = [start, start + width];
  refresh();
}

export function seek(time, event = "seek") {
  study.time = Math.min(Math.max(time, 0), study.duration - 1e-3);
  const [start, end] = study.view;
  if (study.time < start || study.time > end) look(study.time + 0.3 * (end - start), end - start);
  emit(event);
}

export function select(span) {
  study.span = span && [Math.max(0, Math.min(...span)), Math.min(study.duration, Math.max(...span))];
  emit("select");
}
