import { ask, find, follow } from "./common.js";

function show({ stage, share }) {
  find("#progress").hidden = false;
  find("progress").value = share;
  find("#progress span").textContent = `${stage}…`;
}

async function analyse(file) {
  try {
    show({ stage: "Copying the file", share: 0 });
    const number = await (await ask("/upload", { name: file.name }, { method: "POST", body: file })).json();
    location.href = `/study/${encodeURIComponent((await follow(number, show)).study)}/`;
  } finally {
    find("#progress").hidden = true;
  }
}

find("#drop input").onchange = (event) => analyse(event.target.files[0]);
window.ondragover = (event) => {
  event.preventDefault();
  find("#drop").classList.add("over");
};
window.ondragleave = () => find("#drop").classList.remove("over");
window.ondrop = (event) => {
  event.preventDefault();
  ondragleave();
  if (event.dataTransfer.files.length) analyse(event.dataTransfer.files[0]);
};
