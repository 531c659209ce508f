// Each calculator keeps showing the server's answer, or its objection.
import { all, latest, post, values } from "./common.js";

for (const calculator of all(".calculator")) {
  const tasks = calculator.querySelector(".tasks");
  const answer = latest(async () => {
    const typed = all("form", tasks).map(values);
    const target = calculator.querySelector(".answer");
    const methods = calculator.dataset.methods.split(" ");
    try {
      target.innerHTML = (await Promise.all(methods.map((name) => post(`/calculate/${name}`, typed)))).join("");
    } catch (error) {
      target.textContent = error.message;
    }
  });
  tasks.oninput = answer;
  tasks.onsubmit = (event) => event.preventDefault();
  calculator.querySelector(".add-task")?.addEventListener("click", () => {
    const form = tasks.querySelector("form");
    const copy = tasks.appendChild(form.cloneNode(true));
    for (const field of all("select", copy)) field.value = form.elements[field.name].value;
    answer();
  });
  answer();
}
