import { all, find, latest, post, values } from "./common.js";

/** Keep `target` showing the server's answer, or its objection. */
const calculator = (target, path, input) =>
  latest(() => post(path, input()).then((html) => (find(target).innerHTML = html), (error) => (find(target).textContent = error.message)));

const lifting = calculator("#niosh", "/niosh", () => all("#tasks form").map(values));
const worksheet = calculator("#sheets", "/worksheet", () => values(find("#angles")));
find("#tasks").oninput = lifting;
find("#angles").oninput = worksheet;
find("#add-task").onclick = () => (find("#tasks").append(find("#tasks form").cloneNode(true)), lifting());
lifting();
worksheet();
