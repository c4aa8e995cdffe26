// Makes examples by marking values in a page's records. Each marked record fills one row of the grid.

import { claimColumn, claimRow, columnNames, setCell } from "./grid.js";
import { draw, selected, textOf } from "./selection.js";

const COLOURS = 6;
const section = document.querySelector("#marking");
const status = section.querySelector("[data-selection]");
const buttons = section.querySelector("#assign-buttons");
const newColumn = section.querySelector("#new-column");

/** For each marked record: its row of the grid, and its spans by the input that names their column. */
const marked = new Map();

function redraw(box) {
  const columns = columnNames();
  const spans = [...marked.get(box).spans].filter(([name]) => name.isConnected && marked.get(box).row.isConnected);
  draw(box, spans.map(([name, span]) => ({ ...span, label: name.value, colour: `field-${columns.indexOf(name) % COLOURS}` })));
}

function assign(name) {
  if (!selected) return void (status.textContent = "Select a value in one of the records first.");
  const { box, start, end } = selected;
  if (!marked.get(box)?.row.isConnected) {
    const row = claimRow();
    if (!row) return;
    marked.set(box, { row, spans: new Map() });
  }
  const { row, spans } = marked.get(box);
  for (const [other, span] of spans) {
    if (span.start >= end || span.end <= start) continue;
    spans.delete(other);
    if (other.isConnected) setCell(row, other, "");
  }
  spans.set(name, { start, end });
  setCell(row, name, textOf(selected));
  redraw(box);
  section.querySelector("#marked").hidden = false;
  box.focus();
}

function assignToNew() {
  const label = newColumn.value.trim();
  if (!label) return newColumn.focus();
  const name = columnNames().find((each) => each.value.trim().toLowerCase() === label.toLowerCase()) ?? claimColumn(label);
  newColumn.value = "";
  if (name) assign(name);
}

function offerColumns() {
  const offers = columnNames().flatMap((name, position) => {
    if (!name.value.trim()) return [];
    const button = Object.assign(document.createElement("button"), { type: "button", className: `button swatch field-${position % COLOURS}` });
    const key = Object.assign(document.createElement("kbd"), { textContent: position + 1, ariaHidden: "true", hidden: position > 8 });
    button.append(key, Object.assign(document.createElement("bdi"), { textContent: name.value }));
    button.addEventListener("click", () => assign(name));
    return [button];
  });
  buttons.replaceChildren(...offers);
  for (const box of marked.keys()) if (box !== selected?.box) redraw(box);
}

section.addEventListener("selected", () => {
  status.textContent = selected ? `“${textOf(selected)}” is the…` : status.dataset.idle;
  section.classList.toggle("has-selection", Boolean(selected));
});

section.addEventListener("keydown", (event) => {
  const box = event.target;
  if (box === newColumn && event.key === "Enter" && !event.isComposing) assignToNew();
  else if (!box.matches(".markable") || event.ctrlKey || event.metaKey || event.altKey) return;
  else if (event.key === "ArrowDown") box.nextElementSibling?.focus();
  else if (event.key === "ArrowUp") box.previousElementSibling?.focus();
  else if (event.key === "Enter") newColumn.focus();
  else if (/^[1-9]$/.test(event.key) && columnNames()[event.key - 1]?.value.trim()) assign(columnNames()[event.key - 1]);
  else return;
  event.preventDefault();
});

// One record is a stop for Tab, so that the key leaves the list at once.
section.addEventListener("focusin", ({ target }) => {
  if (target.matches(".markable")) for (const box of target.parentElement.children) box.tabIndex = box === target ? 0 : -1;
});

section.querySelector("#which-list").addEventListener("change", ({ target }) => {
  section.querySelectorAll("[data-list]").forEach((list, position) => (list.hidden = position !== target.selectedIndex));
});
section.querySelector("#assign-new").addEventListener("click", assignToNew);
document.addEventListener("grid-changed", offerColumns);
offerColumns();
