// Talking to the server, and the small things that every page needs.

export const find = (selector) => document.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

let toastTimer;
export function complain(message) {
  Object.assign(find("#toast"), { textContent: message, hidden: !message });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (find("#toast").hidden = true), 9000);
}
export const explain = (error) =>
  complain(
    error instanceof TypeError ? "Ergoscope is not running, so that was not saved. Start it again." : error.message,
  );
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  explain(event.reason);
});

export async function ask(path, query = {}, options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options);
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).problem ?? "The request was refused.");
  return response;
}

export async function post(path, body = {}) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await ask(path, {}, options)).json();
}

/** Wait for a job, telling `show` its progress. */
export async function follow(number, show) {
  for (;;) {
    const job = await (await ask(`/job/${number}`)).json();
    if (job.problem) throw new Error(job.problem);
    if (job.done) return job;
    show(job);
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

/** Run `work` at most once at a time; calls made meanwhile become one more run. */
export function latest(work) {
  let running, again;
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}

export const typed = (field) =>
  (field.tagName === "SELECT" ? { true: true, false: false }[field.value] : undefined) ?? (field.value.trim() || null);
export const values = (form) => Object.fromEntries(all("[name]", form).map((field) => [field.name, typed(field)]));
export const clock = (time) =>
  `${Math.floor(time / 60)}:${(Math.floor((time % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;

/** Follow the pointer from a press until its release. */
export function drag(start, move, end = () => {}) {
  const stop = new AbortController();
  addEventListener("pointermove", move, stop);
  addEventListener(
    "pointerup",
    (event) => {
      stop.abort();
      end(event, Math.hypot(event.x - start.x, event.y - start.y) > 3);
    },
    stop,
  );
}
