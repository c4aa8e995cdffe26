// Loads an examples file into the project form's grid.

import { UNREACHABLE, explanationIn } from "./connection.js";
import { replaceAll, say } from "./grid.js";
import { TOO_LARGE, maxBytes } from "./sources.js";

const form = document.querySelector("#project-form");
const examplesFile = document.querySelector("#examples-file");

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
