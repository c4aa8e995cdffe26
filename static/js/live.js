// Renews the parts of a page that are marked data-live, and leaves the user's place and typing alone.

import { request } from "./connection.js";
import { LONGEST_WAIT } from "./submitting.js";

const shapeOf = (page) => page.querySelector("[data-shape]")?.dataset.shape;
const hasTyping = (part) => [...part.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue);

let turn = 0;
let isWaiting = false;
let isRequested = false;
let isBehindMenu = false;
let leftAt = -Infinity;

addEventListener("beforeunload", () => (leftAt = performance.now()));
addEventListener("pageshow", () => (leftAt = -Infinity));

/** Loading a page would cancel the link or the form by which the user is leaving. */
function unlessLeaving(load) {
  const wait = leftAt + LONGEST_WAIT - performance.now();
  if (wait > 0) setTimeout(unlessLeaving, wait, load);
  else load();
}

/** With `byUser`, the parts marked data-live="on-request" are renewed too. */
export async function renew({ byUser = false } = {}) {
  const mine = ++turn;
  isWaiting = true;
  isRequested ||= byUser;
  const response = await request(location.href);
  const html = await response?.text();
  if (mine !== turn) return;
  isWaiting = false;
  if (!response) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  if (response.redirected) unlessLeaving(() => location.assign(response.url));
  else if (shapeOf(page) !== shapeOf(document)) unlessLeaving(() => location.reload());
  else swapIn(page);
}

/** Shows another address of the same page. */
export function follow(url) {
  history.replaceState(null, "", url);
  return renew({ byUser: true });
}

function swapIn(page) {
  const focused = document.activeElement;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    const hasOpenMenu = Boolean(part.querySelector(".menu[open]"));
    const isHeld = (part.dataset.live === "on-request" && !isRequested) || hasOpenMenu;
    isBehindMenu ||= hasOpenMenu;
    if (!fresh || isHeld || fresh.isEqualNode(part)) continue;
    for (const details of part.querySelectorAll("details[id][open]")) page.getElementById(details.id)?.setAttribute("open", "");
    if (hasTyping(part)) {
      for (const box of part.querySelectorAll("textarea[id]")) page.getElementById(box.id)?.replaceWith(box);
    }
    part.dataset.live = fresh.dataset.live;
    part.replaceChildren(...fresh.childNodes);
    htmx.process(part);
  }
  isRequested = false;
  if (!focused.isConnected || focused !== document.activeElement) {
    (document.getElementById(focused.id) ?? document.querySelector("main [data-live] [autofocus]"))?.focus({ preventScroll: true });
  }
  document.dispatchEvent(new CustomEvent("renewed", { detail: { focused } }));
}

document.addEventListener("run-ended", () => isWaiting || renew());

// A part with an open menu is held, but for the live parts within it, and catches up when the menu closes.
document.addEventListener("toggle", ({ target }) => {
  if (!isBehindMenu || !target.matches(".menu:not([open])")) return;
  isBehindMenu = false;
  renew();
}, true);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-follow]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link.href);
});
