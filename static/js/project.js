// What all the pages of a project do.

import "./acts.js";
import "./marker.js";
import { shortcutOf } from "./shortcuts.js";

const learning = document.querySelector("#learning");
const news = () => learning.querySelector("[data-run]")?.dataset.run;

// What a correction changed is news on one page only, and until it is dismissed.
function hideOldNews() {
  learning.hidden = Boolean(news()) && sessionStorage.getItem("seen") === news();
}

function markSeen() {
  if (news() && !learning.querySelector(".spinner")) sessionStorage.setItem("seen", news());
}

learning.addEventListener("click", (event) => {
  if (!event.target.closest("[data-dismiss]")) return;
  markSeen();
  hideOldNews();
});
addEventListener("pagehide", markSeen);
document.addEventListener("renewed", hideOldNews);
hideOldNews();

document.addEventListener("keydown", (event) => {
  const key = shortcutOf(event);
  if (!/^[a-z]$/.test(key)) return;
  const button = document.querySelector(key === "u" ? "#undo" : `[data-keys] [data-key=${key}]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});
