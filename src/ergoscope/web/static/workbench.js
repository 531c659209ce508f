// The keyboard, and keeping up with changes made elsewhere.
import { ask, find } from "./common.js";
import "./panels.js";
import { change, edit, refresh, seek, select, study } from "./study.js";
import { split, step, zoom } from "./timeline.js";
import { reloadVideo, togglePlay } from "./viewer.js";

const undo = () => study.state.edit_count && change("undo", () => ({ count: study.state.edit_count }));
const pin = () => edit({ kind: "pin", person: study.state.person, time_s: study.time });
const nudge = (direction) => (event) => seek(study.time + direction * (event.shiftKey ? 1 : 1 / study.rate));
const keys = {
  " ": togglePlay,
  arrowleft: nudge(-1),
  arrowright: nudge(1),
  arrowup: () => step(-1),
  arrowdown: () => step(1),
  home: () => seek(0),
  end: () => seek(study.duration),
  i: () => select([study.time, study.span?.[1] > study.time ? study.span[1] : study.duration]),
  o: () => select([study.span?.[0] < study.time ? study.span[0] : 0, study.time]),
  escape: () => select(null),
  enter: () => find("#naming input").select(),
  s: split,
  p: pin,
  "+": () => zoom(1 / 3),
  "-": () => zoom(3),
};

window.onkeydown = (event) => {
  const key = event.key.toLowerCase(),
    command = event.ctrlKey || event.metaKey;
  const act = command ? key === "z" && undo : keys[key];
  if (
    !act ||
    event.target.closest(
      key === "enter" ? "input, textarea, select, dialog, button, a, summary" : "input, textarea, select, dialog",
    )
  )
    return;
  event.preventDefault();
  act(event);
};
find("#undo").onclick = undo;
find("#pin").onclick = pin;

let fingerprint;
async function watch() {
  try {
    const status = await (await ask("status")).json();
    find("#saved").textContent = status.problem || (status.busy ? "Saved · updating the report" : "Saved");
    if (fingerprint && fingerprint !== status.fingerprint) refresh();
    fingerprint = status.fingerprint;
    reloadVideo(status.video);
  } catch (error) {
    find("#saved").textContent = error instanceof TypeError ? "Not connected" : error.message;
  }
  setTimeout(watch, 1500);
}

await refresh();
seek(study.state.marks[0] ?? 0);
watch();
