// Moving about the table, and the evidence for the selected cell.

import { waitFor } from "./acts.js";
import { request } from "./connection.js";
import "./filters.js";
import { mayEdit, shortcutOf } from "./shortcuts.js";

const MOVES = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1], pageup: [-10, 0], pagedown: [10, 0], home: [0, -99], end: [0, 99] };
const sheet = document.querySelector("#sheet");
const panel = document.querySelector("#evidence");
const body = document.querySelector("#evidence-body");

let cell = null;
let position = 0;
let shownUrl = "";
let loading = Promise.resolve();

const rows = () => [...sheet.querySelectorAll("tbody tr")];
const cellsOf = (row) => [...row.querySelectorAll("[data-column]")];
const clamped = (items, index) => items[Math.min(Math.max(index, 0), items.length - 1)];
const urlOf = (target) => `${sheet.querySelector("table").dataset.rowsUrl}${target.parentElement.dataset.row}/${target.dataset.column}/`;

function select(target) {
  if (cell) Object.assign(cell, { tabIndex: -1, ariaSelected: null });
  cell = target;
  if (!cell) return;
  Object.assign(cell, { tabIndex: 0, ariaSelected: panel.hidden ? null : "true" });
  position = cell.parentElement.sectionRowIndex;
}

async function load(url) {
  const html = await (await request(url))?.text();
  if (url !== shownUrl) return;
  const focused = panel.contains(document.activeElement) && document.activeElement;
  body.innerHTML = html ?? "";
  body.inert = false;
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? panel).focus();
  if (!html) close();
}

/** Resolves once the panel shows the selected cell. */
function open() {
  panel.hidden = false;
  select(cell);
  if (shownUrl !== urlOf(cell)) {
    shownUrl = urlOf(cell);
    // Until the answer comes, the buttons are those of another cell.
    body.inert = !panel.contains(document.activeElement);
    loading = load(shownUrl);
  }
  return loading;
}

function close() {
  panel.hidden = true;
  shownUrl = "";
  select(cell);
  cell?.focus();
}

function move([down, across]) {
  const column = cellsOf(cell.parentElement).indexOf(cell);
  select(clamped(cellsOf(clamped(rows(), position + down)), column + across));
  cell.focus();
  if (!panel.hidden) open();
}

async function press(key) {
  if (!mayEdit && key !== "o") return;
  const asked = cell;
  const opening = open();
  waitFor(opening);
  await opening;
  if (asked.isConnected && asked !== cell) return;
  const selector = `[data-key="${key}"], [data-focus-key="${key}"]`;
  const control = body.querySelector(`.own :is(${selector})`) ?? body.querySelector(selector);
  if (control?.dataset.key) return control.click();
  control?.focus();
  control?.select?.();
}

// The first click opens the panel, so a second may land on another cell, or on one of the panel's buttons.
panel.addEventListener("click", (event) => event.detail > 1 && event.target.closest("form button, a") && event.preventDefault());
sheet.addEventListener("mousedown", (event) => event.detail > 1 && event.preventDefault());
sheet.addEventListener("click", ({ target, detail }) => {
  const chosen = target.closest("[data-column]");
  if (!chosen || detail > 1 || target.closest("a")) return;
  select(chosen);
  open();
  chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
});

sheet.addEventListener("focusin", ({ target }) => target.dataset.column && select(target));
sheet.addEventListener("dblclick", ({ target }) => target.closest("[data-column]") && press("e"));
panel.querySelector(".close").addEventListener("click", close);

document.addEventListener("click", ({ target }) => {
  if (target.id === "show-keys") document.querySelector("#keys").showModal();
});

document.addEventListener("keydown", (event) => {
  const inPanel = panel.contains(event.target);
  const onCell = event.target === cell;
  const key = shortcutOf(event);
  if (inPanel && event.key === "Escape") cell?.focus();
  else if (key === "escape" && !panel.hidden) close();
  else if (key === "/") document.querySelector("#search").focus();
  else if (key === "?") document.querySelector("#keys").showModal();
  else if (onCell && key in MOVES) move(MOVES[key]);
  else if (onCell && key === "enter") open().then(() => panel.focus());
  else if ((onCell || inPanel) && /^[1-9ercpmsxo]$/.test(key)) press(key);
  else return;
  event.preventDefault();
});

document.addEventListener("acted", ({ detail }) => {
  if (!cell || !(detail.body.has("row") || detail.body.has("record"))) return;
  cell.focus({ preventScroll: true });
  if (detail.isSaved) pending.add(cell.parentElement.dataset.row);
});

/** The rows that were corrected, until a table that has learned it takes their place. */
const pending = new Set();

// The same row is found again by its records. Where it has gone, its neighbour is selected.
document.addEventListener("renewed", ({ detail }) => {
  const old = cell;
  const records = old?.parentElement.dataset.records.split(" ") ?? [];
  const same = records.map((record) => sheet.querySelector(`[data-records~="${record}"]`)).find(Boolean);
  const row = same ?? clamped(rows(), position);
  select(row && (cellsOf(row).find((each) => each.dataset.column === old?.dataset.column) ?? cellsOf(row)[0]));
  if (!document.querySelector("#learning .spinner")) pending.clear();
  for (const each of rows()) each.classList.toggle("pending", pending.has(each.dataset.row));
  if (detail.focused === old) cell?.focus({ preventScroll: true });

  const typed = body.querySelector("#override");
  const isTyping = typed && (typed.value !== typed.defaultValue || typed === document.activeElement);
  if (!cell) panel.hidden = true;
  else if (!panel.hidden && !isTyping) open();
});

// A dialog gives the focus back to what had it, which a new table may have replaced.
document.addEventListener("close", () => document.activeElement === document.body && cell?.focus({ preventScroll: true }), true);

select(sheet.querySelector("[data-column]"));
