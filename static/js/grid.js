// The example grid. Row 0 holds the column names; the last cell of each row holds its remove button.

import { parseCells } from "./clipboard.js";

const table = document.querySelector("#grid");
const message = document.querySelector("#grid-message");
const promoteButton = document.querySelector("#promote-row");
const demoteButton = document.querySelector("#demote-row");
const namesNote = document.querySelector("#names-note");
const maxColumns = Number(table.dataset.maxColumns);
const maxRows = Number(table.dataset.maxRows);

const width = () => table.rows[0].cells.length - 1;
const height = () => table.rows.length;
const inputsOf = (row) => [...row.querySelectorAll("[type=text]")];
const inputAt = (row, column) => table.rows[row]?.cells[column]?.querySelector("[type=text]");
const valuesOf = (row) => inputsOf(row).map((input) => input.value);
const idInputs = () => [...table.querySelectorAll("[name=column_id]")];
const headings = () => valuesOf(table.rows[0]).map((name, column) => ({ name, id: idInputs()[column].value }));
const isBlank = (row) => inputsOf(row).every((input) => !input.value.trim());

/** The headings that the last paste or file wrote over, while the user can still ask for them back. */
let replaced = null;

function placeOf(element) {
  const cell = element.closest("th, td");
  return [cell.parentElement.rowIndex, cell.cellIndex];
}

function clear(element) {
  for (const input of element.querySelectorAll("input")) input.value = "";
  return element;
}

export function say(text) {
  message.textContent = text;
  message.hidden = !text;
}

function fits(rows, columns) {
  if (columns > maxColumns) say(`That would make ${columns} columns; the limit is ${maxColumns}.`);
  else if (rows - 1 > maxRows) say(`That would make ${rows - 1} examples; the limit is ${maxRows}. A few are enough.`);
  else say("");
  return message.hidden;
}

function growTo(rows, columns) {
  if (!fits(rows, columns)) return false;
  while (width() < columns) {
    for (const row of table.rows) row.lastElementChild.before(clear(row.cells[0].cloneNode(true)));
  }
  while (height() < rows) table.tBodies[0].append(clear(table.rows[1].cloneNode(true)));
  refresh();
  return true;
}

// The last row or column is emptied instead, since new ones are copied from it.
function removeRow(row) {
  if (height() > 2) table.deleteRow(row);
  else clear(table.rows[row]);
}

function removeColumn(column) {
  if (width() > 1) for (const row of table.rows) row.deleteCell(column);
  else clear(table);
}

function fill(rows, top, left) {
  const widest = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (!growTo(top + rows.length, left + widest)) return false;
  rows.forEach((row, down) => row.forEach((value, across) => (inputAt(top + down, left + across).value = value)));
  changed();
  return true;
}

/** Puts these rows, the first of which names the columns, in place of all that the grid holds. */
export function replaceAll(rows) {
  if (!fits(rows.length, rows[0].length)) return;
  const before = headings();
  while (height() > 2) removeRow(1);
  while (width() > 1) removeColumn(0);
  clear(table);
  fillWithNames(rows, 0, before);
}

/** Fills the grid from its names down, and asks about a first row that may be an example. */
function fillWithNames(rows, left, before = headings()) {
  if (!fill(rows, 0, left)) return;
  forgetRenamed(before);
  const known = new Set(before.map(({ name }) => name.trim().toLowerCase()).filter(Boolean));
  if (rows[0].some((name) => known.has(name.toLowerCase()))) return tell("");
  replaced = before;
  const isData = (text) => /^\P{L}*\p{Nd}\P{L}*$|^https?:\/\//u.test(text ?? "");
  if (rows[0].some((name, column) => isData(name) && rows.slice(1).every((row) => !row[column] || isData(row[column])))) demote();
  else tell("The first row has become the columns’ names.", demoteButton);
}

// A column that gets another name in a paste may be another column, so its corrections must not just stay in place.
function forgetRenamed(before) {
  headings().forEach(({ name }, column) => name === before[column]?.name || (idInputs()[column].value = ""));
}

/** Makes the names the first example, and gives the columns the headings that they had. */
function demote() {
  if (!isBlank(table.rows[height() - 1]) && !growTo(height() + 1, width())) return;
  table.tBodies[0].prepend(table.rows[height() - 1]);
  fill([valuesOf(table.rows[0])], 1, 0);
  columnNames().forEach((input, column) => {
    input.value = replaced[column]?.name ?? "";
    idInputs()[column].value = replaced[column]?.id ?? "";
  });
  refresh();
  tell(`The first row is taken as an example.${columnNames().every((input) => input.value) ? "" : " Name the columns above it."}`, promoteButton);
}

function tell(text, button) {
  namesNote.textContent = text;
  demoteButton.hidden = button !== demoteButton;
  if (button) button.hidden = false;
}

const columnNames = () => inputsOf(table.rows[0]);

// The neighbour moves instead of the column, whose grip would lose the focus and the pointer.
function moveColumn(column, step) {
  if (column + step < 0 || column + step >= width()) return;
  for (const { cells } of table.rows) cells[column][step > 0 ? "before" : "after"](cells[column + step]);
  refresh();
}

function changed() {
  tell("");
  promoteButton.hidden = !isBlank(table.rows[0]) || isBlank(table.rows[1]);
  document.dispatchEvent(new Event("grid-changed"));
}

function refresh() {
  for (const row of table.rows) {
    const number = row.rowIndex;
    inputsOf(row).forEach((input, column) => {
      input.ariaLabel = number ? `Example ${number}, column ${column + 1}` : `Name of column ${column + 1}`;
    });
    row.querySelectorAll("[data-remove]").forEach((button, column) => {
      button.title = button.ariaLabel = number ? `Remove example ${number}` : `Remove column ${column + 1}`;
    });
  }
  table.querySelectorAll("[data-grip]").forEach((grip, column) => {
    grip.title = grip.ariaLabel = `Move column ${column + 1}: drag, or press the arrow keys`;
  });
  changed();
}

/** The place that a key leads to. Tab passes over the remove buttons, which Shift+Tab still reaches. */
function destination(event, row, column) {
  if (event.key === "ArrowUp" || (event.key === "Enter" && event.shiftKey)) return [row - 1, column];
  if (event.key === "ArrowDown") return [row + 1, column];
  if (event.key === "Enter") return [row + 1, 0];
  if (event.key !== "Tab" || event.shiftKey) return null;
  if (column + 1 < width()) return [row, column + 1];
  return row + 1 < height() ? [row + 1, 0] : null;
}

table.addEventListener("keydown", (event) => {
  if (event.target.type !== "text" || event.isComposing) return;
  const place = destination(event, ...placeOf(event.target));
  if (!place) return;
  event.preventDefault();
  if (event.key === "Enter" && place[0] === height()) growTo(height() + 1, width());
  inputAt(...place)?.focus();
  inputAt(...place)?.select();
});

table.addEventListener("paste", (event) => {
  const rows = parseCells(event.clipboardData.getData("text/plain"));
  if (event.target.type !== "text" || (rows.length === 1 && rows[0].length === 1)) return;
  event.preventDefault();
  const [top, left] = placeOf(event.target);
  if (top) fill(rows, top, left);
  else fillWithNames(rows, left);
});

table.addEventListener("click", (event) => {
  const button = event.target.closest("[data-remove]");
  if (!button) return;
  const [row, column] = placeOf(button);
  if (button.dataset.remove === "row") removeRow(row);
  else removeColumn(column);
  refresh();
  inputAt(Math.min(row, height() - 1), Math.min(column, width() - 1)).focus();
});

table.addEventListener("input", changed);

table.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || !event.target.matches("[data-grip]")) return;
  event.preventDefault();
  moveColumn(placeOf(event.target)[1], step);
});

table.addEventListener("pointerdown", (event) => {
  const grip = event.target.closest("[data-grip]");
  if (!grip) return;
  const heading = grip.closest("th");
  grip.setPointerCapture(event.pointerId);
  heading.classList.add("moving");
  grip.onpointermove = ({ clientX }) => {
    const { left, right } = heading.getBoundingClientRect();
    if (clientX < left || clientX > right) moveColumn(heading.cellIndex, clientX < left ? -1 : 1);
  };
  grip.onlostpointercapture = () => {
    grip.onpointermove = null;
    heading.classList.remove("moving");
  };
});

document.querySelector("#add-row").addEventListener("click", () => {
  if (growTo(height() + 1, width())) inputAt(height() - 1, 0).focus();
});

document.querySelector("#add-column").addEventListener("click", () => {
  if (growTo(height(), width() + 1)) inputAt(0, width() - 1).focus();
});

promoteButton.addEventListener("click", () => {
  const before = headings();
  fill([valuesOf(table.rows[1])], 0, 0);
  forgetRenamed(before);
  removeRow(1);
  refresh();
  inputAt(1, 0).focus();
});

demoteButton.addEventListener("click", () => {
  demote();
  inputAt(0, 0).focus();
});

refresh();
