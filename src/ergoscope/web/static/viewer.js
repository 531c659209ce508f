// The video or the figure, kept at the study's time.
import { ask, clock, drag, find, latest } from "./common.js";
import { edit, on, seek, spanned, study } from "./study.js";

const video = find("#stage video"),
  image = find("#stage img"),
  view = find("#view");
let turn = 0,
  playing = false;

const draw = latest(async () => {
  if (video) video.hidden = view.value !== "video";
  if (view.value === "video") {
    image.hidden = true;
    return;
  }
  const response = await ask("picture", { time_s: study.time, view: view.value, turn });
  URL.revokeObjectURL(image.src);
  image.hidden = response.status === 204;
  if (!image.hidden) image.src = URL.createObjectURL(await response.blob());
});

export function togglePlay() {
  playing = !playing;
  find("#play").textContent = playing ? "Pause" : "Play";
  if (playing && study.time > study.duration - 0.1) seek(0);
  if (video) playing ? video.play().catch(() => {}) : video.pause();
  let last = performance.now();
  const tick = (now) => {
    if (!playing) return;
    seek(video && !video.paused ? video.currentTime : study.time + Math.max(0, now - last) / 1000, "play");
    last = now;
    study.time > study.duration - 0.02 ? togglePlay() : requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}

/** Show the annotated video as it was last written. */
export function reloadVideo(version) {
  if (video && version && !playing && video.dataset.version !== `${version}`) {
    if (video.dataset.version) Object.assign(video, { src: `video?${version}`, currentTime: study.time });
    video.dataset.version = version;
  }
}

function drawBlur(start) {
  const stage = find("#stage").getBoundingClientRect(),
    ring = find("#ring");
  const [width, height] =
    view.value === "video" ? [video.videoWidth, video.videoHeight] : [image.naturalWidth, image.naturalHeight];
  const scale = Math.min(stage.width / width, stage.height / height),
    unit = scale * Math.max(width, height);
  const x = start.x - stage.x,
    y = start.y - stage.y;
  const radius = (event) => Math.max(12, Math.hypot(event.x - start.x, event.y - start.y));
  const show = (event) => {
    const r = radius(event);
    Object.assign(ring.style, { left: `${x - r}px`, top: `${y - r}px`, width: `${2 * r}px`, height: `${2 * r}px` });
    ring.hidden = false;
  };
  drag(start, show, (event) => {
    const centre = [x - (stage.width - scale * width) / 2, y - (stage.height - scale * height) / 2];
    ring.hidden = true;
    find("#blur").ariaPressed = false;
    edit({
      kind: "blur",
      ...spanned(),
      circle: [...centre.map((v) => Math.min(1, Math.max(0, v / unit))), radius(event) / unit],
    });
  });
}

find("#stage").onpointerdown = (start) => {
  const before = turn;
  if (view.value === "figure") {
    drag(start, (event) => {
      turn = before + (event.x - start.x) / 2;
      draw();
    });
  } else if (find("#blur").ariaPressed === "true") drawBlur(start);
};
find("#blur")?.addEventListener("click", (event) => {
  event.target.ariaPressed = event.target.ariaPressed !== "true";
});
find("#play").onclick = togglePlay;
view.onchange = draw;
on("seek", () => {
  if (video) video.currentTime = study.time + 1e-3;
});
on("seek play state", () => {
  find("#clock").textContent = clock(study.time);
  draw();
});
