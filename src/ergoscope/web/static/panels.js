// The side panels: the worksheet, and the forms that write to the task file.
import { all, ask, clock, complain, find, follow, latest, post, typed } from "./common.js";
import { change, edit, on, refresh, seek, select, spanned, study } from "./study.js";

const showWorksheet = latest(async () => {
  find("#worksheet").innerHTML = await (
    await ask("moment", { time_s: study.time, method: find("#method").value })
  ).text();
  for (const row of all("#worksheet [data-key]")) {
    row.classList.toggle("overridable", row.dataset.key in study.state.overridable);
  }
});

function sectionOf(form) {
  if (form.dataset.section !== "scope") return JSON.parse(form.dataset.section);
  return find("#scope").value ? ["action", find("#scope").value] : ["conditions"];
}

function fillForms() {
  const lookUp = (table, name) =>
    Object.entries(table ?? {}).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  for (const form of all("form[data-section]")) {
    const entered = sectionOf(form).reduce(lookUp, study.state.task);
    for (const field of all("[name]", form)) field.value = lookUp(entered, field.name) ?? "";
  }
}

/** Redraw the panels, but keep what is open and what is being typed. */
function showPanels() {
  const scope = find("#scope")?.value,
    open = all("#side details[open]").map((one) => one.id);
  const focused = document.activeElement,
    form = focused.closest("form[data-section]");
  const typing = form && focused.dataset.dirty ? focused.value : null;
  if (typing !== null) focused.dataset.leaving = true;
  for (const [id, html] of Object.entries(study.state.panels)) document.getElementById(id).innerHTML = html;
  if (all("#scope option").some((option) => option.value === scope)) find("#scope").value = scope;
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  fillForms();
  const again =
    form &&
    all("form[data-section]").find((one) => one.dataset.section === form.dataset.section)?.elements[focused.name];
  again?.focus();
  if (again && typing !== null) Object.assign(again, { value: typing }).dataset.dirty = true;
  find("#undo").disabled = !study.state.edit_count;
}

function save({ target }) {
  const form = target.closest("form[data-section]");
  if (!form || !target.dataset.dirty || target.dataset.leaving) return;
  delete target.dataset.dirty;
  const value = typed(target),
    isNumber = "number" in target.dataset && value !== null && Number.isFinite(+value.replace(",", "."));
  edit({
    kind: "enter",
    section: sectionOf(form),
    values: { [target.name]: isNumber ? +value.replace(",", ".") : value },
  });
}

function override(row) {
  const dialog = find("#override"),
    fields = dialog.querySelector("form").elements,
    part = row.dataset.key;
  const span = study.span ??
    study.state.segments.find(([start, end]) => start <= study.time && study.time < end) ?? [0, study.duration];
  dialog.querySelector("h3").textContent =
    `${study.state.overridable[part].label}, from ${clock(span[0])} to ${clock(span[1])}`;
  Object.assign(fields.score, { max: study.state.overridable[part].most, value: row.cells[3].textContent });
  fields.reason.value = "";
  dialog.onsubmit = () =>
    edit({
      kind: "override",
      person: study.state.person,
      part,
      score: +fields.score.value,
      reason: fields.reason.value,
      ...spanned(span),
    });
  dialog.showModal();
}

async function suggest(button) {
  button.disabled = true;
  try {
    await follow(
      await post("suggest"),
      (job) => (find("#suggest").textContent = `${job.stage}… ${Math.round(100 * job.share)}%`),
    );
  } finally {
    await refresh();
  }
}

const numbers = (text) => text.split(" ").map(Number);
const clicks = {
  "[data-tab]": (tab) => {
    for (const other of all("[data-tab]")) other.ariaSelected = other === tab;
    for (const panel of all("[data-panel]")) panel.hidden = panel.dataset.panel !== tab.dataset.tab;
  },
  ".overridable": override,
  "[data-select]": ({ dataset }) => {
    select(numbers(dataset.select));
    seek(study.span[0]);
  },
  "[data-worker]": ({ dataset }) => edit({ kind: "worker", person: +dataset.worker }),
  "[data-reassign]": ({ dataset }) =>
    edit({ kind: "reassign", person: numbers(dataset.reassign)[0], to: numbers(dataset.reassign)[1], ...spanned() }),
  "[data-add]": ({ dataset }) => {
    if (!study.span) return complain("Select its span on the timeline first.");
    edit({ kind: "enter", section: [dataset.add, study.span[0].toFixed(2)], values: { end: study.span[1] } });
  },
  "#suggest": suggest,
  "#sign-now": () => change("sign", () => ({ assessor: find("[name=assessor]").value })),
};

const side = find("#side");
side.onclick = ({ target }) => {
  for (const [selector, act] of Object.entries(clicks)) if (target.closest(selector)) act(target.closest(selector));
};
side.oninput = ({ target }) => (target.dataset.dirty = true);
side.onchange = (event) =>
  event.target.id === "scope" ? fillForms() : event.target.id === "method" ? showWorksheet() : save(event);
side.addEventListener("focusout", save);
side.onsubmit = (event) => event.preventDefault();
find("#cancel").onclick = () => find("#override").close();
on("state", showPanels);
on("state seek play", showWorksheet);
