// What all the pages of a project do.

import { settled } from "./acts.js";
import { showProblem } from "./connection.js";
import "./marker.js";
import { mayEdit, shortcutOf } from "./shortcuts.js";

const learning = document.querySelector("#learning");
const SEEN = `seen in ${location.pathname.match(/projects\/\d+/)}`;
const news = () => learning.querySelector("[data-run]")?.dataset.run;

// What a correction changed is news on one page only, and until it is dismissed.
function hideOldNews() {
  learning.hidden = Boolean(news()) && localStorage.getItem(SEEN) === news();
}

function markSeen() {
  if (news() && !learning.querySelector(".spinner")) localStorage.setItem(SEEN, news());
}

learning.addEventListener("click", (event) => {
  if (!event.target.closest("[data-dismiss]")) return;
  markSeen();
  hideOldNews();
});
addEventListener("pagehide", markSeen);
document.addEventListener("renewed", hideOldNews);
hideOldNews();

async function undo() {
  // Until then, the button is that of the correction before.
  await settled();
  const button = document.querySelector("#undo");
  if (button) button.click();
  else showProblem("Nothing was undone. U takes back a correction that you have just made, but not an edit. The Corrections tab can undo earlier ones.");
}

document.addEventListener("keydown", (event) => {
  const key = mayEdit ? shortcutOf(event) : "";
  const button = /^[a-z]$/.test(key) && document.querySelector(`[data-keys] [data-key=${key}]`);
  if (key === "u") undo();
  else if (button) button.click();
  else return;
  event.preventDefault();
});
