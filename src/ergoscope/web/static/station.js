import { all, find } from "./common.js";

const LIGHTS = { safe: "s0", monitor: "s2", attention: "s4" };
const fetchSoon = (path) => fetch(path, { signal: AbortSignal.timeout(600) });

function show(now) {
  find("#light").className = (now.valid && LIGHTS[now.risk_class]) || "s-1";
  find("#class").textContent = now.valid ? now.risk_class.toUpperCase() : "No signal";
  find("#reba").textContent = now.valid ? now.reba : "–";
  find("#why").textContent = now.valid ? `REBA, ${now.risk_source}` : now.reason;
  find("#action").textContent = now.activity ?? "";
  find("#next").textContent = now.next_activity
    ? `Likely next: ${now.next_activity}${now.next_reba ? `, REBA ${now.next_reba}` : ""}`
    : "";
  Object.assign(find("#toast"), { hidden: !now.alert, textContent: `Alert: ${now.alert}` });
  for (const [level, bar] of all(".stacked i").entries()) bar.style.flex = Math.max(0, now.recent_s?.[level] ?? 0);
}

async function repeat(work) {
  await work().catch(() => {});
  setTimeout(() => repeat(work), 120);
}

repeat(async () =>
  show(
    await fetchSoon("/now")
      .then((response) => response.json())
      .catch(() => ({ reason: "not connected" })),
  ),
);
repeat(async () => {
  const response = await fetchSoon("/picture"),
    image = find("img"),
    old = image.src;
  if (response.status === 200) image.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(old);
});
