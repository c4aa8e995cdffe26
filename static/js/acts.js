// Sends the forms marked data-act, which change corrections or rules, and opens the dialogs that hold some.

import { request, showProblem } from "./connection.js";
import { renew } from "./live.js";

const dialog = document.querySelector("#dialog");
const conflictDialog = document.querySelector("#conflict");
// Tells the server this tab's own corrections from those made elsewhere.
const tab = crypto.getRandomValues(new Uint32Array(3)).join("-");

// One at a time and in order, so that a quick typist loses none.
let queue = Promise.resolve();
// The query that the page shows. It lags behind the address from when a question is skipped until the next is shown.
let shownQuery = location.search;

/** Has `settled` wait for this too. */
export function waitFor(promise) {
  queue = queue.then(() => promise).catch(reportError);
}

/** Resolves once the page shows all that the user has done so far. */
export async function settled() {
  for (let last; last !== queue; ) await (last = queue);
}

/** Whether this belongs to a question that the user has skipped or answered, and which is still on show. */
function isLeft(element) {
  const isOld = element.closest("#review") && shownQuery !== location.search;
  // A problem on show may be that the next question could not be fetched.
  if (isOld && !document.querySelector("#toast").hidden) renew({ byUser: true });
  return isOld;
}

async function post(form, body) {
  const response = await request(form.getAttribute("action"), { method: "POST", body });
  return response?.json();
}

/** Resolves to the fields with which the user insists, if any. */
function ask(html) {
  conflictDialog.innerHTML = html;
  conflictDialog.returnValue = "";
  conflictDialog.showModal();
  return new Promise((resolve) => {
    conflictDialog.addEventListener("close", () => resolve([...new URLSearchParams(conflictDialog.returnValue)]), { once: true });
  });
}

function refuse(form, message) {
  const place = form.querySelector("[data-problem]");
  if (!place) return showProblem(message);
  place.textContent = message;
  place.hidden = false;
}

async function act(form, body) {
  showProblem("");
  let answer = await post(form, body);
  while (answer?.conflict) {
    const fields = await ask(answer.conflict);
    if (!fields.length) break;
    for (const [name, value] of fields) body.set(name, value);
    answer = await post(form, body);
  }
  const isSaved = Boolean(answer) && !answer.error && !answer.conflict;
  for (const box of form.querySelectorAll("[type=checkbox]")) if (!isSaved) box.checked = box.defaultChecked;
  if (!answer) return;
  if (answer.error) {
    document.dispatchEvent(new CustomEvent("refused", { detail: answer }));
    return refuse(form, answer.error);
  }
  dialog.close();
  // What has been sent is no longer typing that a renewal must spare.
  for (const box of form.querySelectorAll("[type=text], [data-keeps]")) box.defaultValue = box.value;
  for (const box of form.querySelectorAll("textarea:not([data-keeps])")) box.value = "";
  document.dispatchEvent(new CustomEvent("acted", { detail: { body, isSaved } }));
  shownQuery = null;
  await renew({ byUser: true });
}

document.addEventListener("renewed", () => (shownQuery = location.search));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-act]")) return;
  event.preventDefault();
  if (form.ariaBusy || isLeft(form)) return;
  form.ariaBusy = "true";
  const body = new FormData(form, event.submitter);
  body.set("tab", tab);
  queue = queue.then(() => act(form, body)).catch(reportError).finally(() => (form.ariaBusy = null));
});

document.addEventListener("click", async (event) => {
  const opener = event.target.closest("[data-dialog]");
  const response = opener && !isLeft(opener) && (await request(opener.dataset.dialog));
  if (!response) return;
  dialog.innerHTML = await response.text();
  htmx.process(dialog);
  document.dispatchEvent(new Event("dialog-filled"));
  dialog.showModal();
});
