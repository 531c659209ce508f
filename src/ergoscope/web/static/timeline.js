// The segments and the playhead: scrubbing, selecting, and drawing, moving, splitting and naming segments.
import { all, clock, drag, find } from "./common.js";
import { edit, look, on, paint, seek, select, spanned, study } from "./study.js";

const share = (time) => (100 * (time - study.view[0])) / (study.view[1] - study.view[0]);
const place = (element, start, end) =>
  Object.assign(element.style, { left: `${share(start)}%`, width: `${share(end) - share(start)}%` });
const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const segments = () => (study.state.labelled ? study.state.segments : []);
const nameField = find("#naming input");

function timeAt(event) {
  const box = find("#track").getBoundingClientRect();
  const time = study.view[0] + ((event.x - box.x) / box.width) * (study.view[1] - study.view[0]);
  return Math.min(Math.max(Math.round(time * 100) / 100, 0), study.duration);
}

function choose([start, end, label]) {
  select([start, end]);
  nameField.value = label;
}

/** Dragging an edge moves a boundary, and dragging the middle moves the segment. Touching neighbours follow. */
function grab(press, segment, element) {
  const [start, end, label] = segment,
    edge = all("i", element).indexOf(press.target);
  const moved = (event) => {
    const by = timeAt(event) - timeAt(press);
    return [
      Math.max(0, Math.min(start + (edge === 1 ? 0 : by), edge === 0 ? end - 0.05 : Infinity)),
      Math.min(study.duration, Math.max(end + (edge === 0 ? 0 : by), edge === 1 ? start + 0.05 : 0)),
    ];
  };
  const touching = (side, time) => segments().find((other) => Math.abs(other[side] - time) < 0.02)?.[2] ?? "";
  drag(
    press,
    (event) => place(element, ...moved(event)),
    (event, hasMoved) => {
      if (!hasMoved) {
        choose(segment);
        return seek(timeAt(event));
      }
      const [from, to] = moved(event);
      choose([from, to, label]);
      paint(
        [start, Math.min(from, end), touching(1, start)],
        [Math.max(to, start), end, touching(0, end)],
        [from, to, label],
      );
    },
  );
}

function drawSegments() {
  const { label_colours: colours, labelled, marks } = study.state;
  find("#ribbon").className = labelled ? "" : "postures";
  find("#ribbon").replaceChildren(
    ...study.state.segments.map((segment) => {
      const element = Object.assign(make("div", segment[2]), {
        title: segment[2],
        className: segment[3] < 0.6 ? "doubtful" : "",
      });
      element.style.backgroundColor = Object.hasOwn(colours, segment[2]) ? colours[segment[2]] : "#999";
      element.append(make("i"), make("i"));
      element.onpointerdown = (press) => {
        press.stopPropagation();
        grab(press, segment, element);
      };
      place(element, segment[0], segment[1]);
      return element;
    }),
  );
  find("#scrub").replaceChildren(
    ...marks.map((time, index) => Object.assign(make("b", index + 1), { style: `left: ${share(time)}%` })),
  );
  find("#labels").replaceChildren(...(labelled ? Object.keys(colours) : []).map((label) => new Option(label)));
}

function drawSelection() {
  find("#span").hidden = !study.span;
  if (study.span) place(find("#span"), ...study.span);
  find("#selection").textContent = study.span ? study.span.map(clock).join(" – ") : "Shift-drag to select a span";
  for (const control of all("#naming *, #clear, #exclude")) control.disabled = !study.span;
}

function drawSpan(press) {
  drag(
    press,
    (event) => {
      select([timeAt(press), timeAt(event)]);
      seek(timeAt(event));
    },
    (event, hasMoved) => {
      if (hasMoved) return nameField.select();
      select(null);
      seek(timeAt(event));
    },
  );
}

export function split() {
  const segment = segments().find(([start, end]) => start < study.time && study.time < end);
  if (!segment) return;
  choose([study.time, segment[1], segment[2]]);
  nameField.select();
}

export function step(direction) {
  const next =
    direction > 0
      ? study.state.segments.find((one) => one[0] > study.time + 1e-3)
      : study.state.segments.findLast((one) => one[0] < study.time - 1e-3);
  if (!next) return;
  choose(next);
  seek(next[0]);
}

export const zoom = (factor) => look(study.time, factor * (study.view[1] - study.view[0]));

find("#ribbon").onpointerdown = drawSpan;
find("#scrub").onpointerdown = (press) => {
  if (press.shiftKey) return drawSpan(press);
  seek(timeAt(press));
  drag(press, (event) => seek(timeAt(event)));
};
find("#naming").onsubmit = (event) => {
  event.preventDefault();
  nameField.blur();
  paint([...study.span, nameField.value]);
};
find("#clear").onclick = () => paint([...study.span, ""]);
find("#exclude").onclick = () => edit({ kind: "exclude", person: study.state.person, ...spanned() });
find("#split").onclick = split;
find("#zoom-in").onclick = () => zoom(1 / 3);
find("#zoom-out").onclick = () => zoom(3);
on("state", drawSegments);
on("state select", drawSelection);
on("state seek play", () => (find("#playhead").style.left = `${share(study.time)}%`));
