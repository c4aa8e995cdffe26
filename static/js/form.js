// The project form around the grid: the examples file, pasted pages, and the size of the uploads.

import { UNREACHABLE, explanationIn } from "./connection.js";
import { replaceAll, say } from "./grid.js";

const form = document.querySelector("#project-form");
const examplesFile = document.querySelector("#examples-file");
const uploads = document.querySelector("#uploads");
const pastes = document.querySelector("#pastes");
const maxBytes = Number(form.dataset.maxBytes);
const TOO_LARGE = `That is over the limit of ${maxBytes / 1e6} MB at a time.`;

async function readExamples(file) {
  if (file.size > maxBytes) return { error: TOO_LARGE };
  const body = new FormData();
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.set("file", file);
  try {
    const response = await fetch(examplesFile.dataset.url, { method: "POST", body });
    return response.ok ? await response.json() : { error: explanationIn(await response.text()) };
  } catch {
    return { error: UNREACHABLE };
  }
}

examplesFile.addEventListener("change", async () => {
  const [file] = examplesFile.files;
  if (!file) return;
  const { rows, error } = await readExamples(file);
  if (error) say(error);
  else replaceAll(rows);
  // So that the same file, once mended, can be chosen again.
  examplesFile.value = "";
});

uploads.addEventListener("change", () => {
  const bytes = [...uploads.files].reduce((total, file) => total + file.size, 0);
  uploads.setCustomValidity(bytes > maxBytes ? TOO_LARGE : "");
  uploads.reportValidity();
});

document.querySelector("#add-paste").addEventListener("click", () => {
  const box = pastes.firstElementChild.cloneNode();
  box.value = "";
  pastes.append(box);
  box.focus();
});
