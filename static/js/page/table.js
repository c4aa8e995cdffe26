// The table beside the page. A cell leads to its place.

const frame = document.querySelector("#read");
const [head, body] = [frame.querySelector("thead"), frame.querySelector("tbody")];
const SURE = 0.9;
let shown = { columns: [], records: [] };

export const isDoubtful = (cell) => cell.confidence < SURE;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function cellOf(cell) {
  const own = make("td", { tabIndex: -1 }, cell ? make("bdi", {}, cell.value) : make("span", { className: "muted", ariaLabel: "empty", role: "img" }, "—"));
  if (cell && isDoubtful(cell)) own.append(" ", make("span", { className: `confidence ${cell.confidence < 0.6 ? "low" : "medium"}` }, `${Math.floor(cell.confidence * 100)}%`));
  return own;
}

/** Columns are {name, colour}, and each record has its `cells` by name. */
export function fill(columns, records) {
  shown = { columns, records };
  frame.hidden = !records.length || !columns.length;
  head.replaceChildren(make("tr", {}, ...columns.map(({ name, colour }) => make("th", { scope: "col", className: colour }, make("bdi", {}, name)))));
  body.replaceChildren(...records.map((record) => make("tr", {}, ...columns.map(({ name }) => cellOf(record.cells[name])))));
  body.querySelector("td")?.setAttribute("tabindex", "0");
}

/** Brings that record's row into sight, and makes its cell the table's stop for Tab. */
export function select(record, name) {
  for (const element of body.querySelectorAll("[aria-selected]")) element.removeAttribute("aria-selected");
  const row = body.rows[shown.records.indexOf(record)];
  if (!row) return;
  const cell = row.cells[shown.columns.findIndex((column) => column.name === name)];
  for (const element of [row, cell]) element?.setAttribute("aria-selected", "true");
  body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  (cell ?? row.cells[0])?.setAttribute("tabindex", "0");
  const [own, edge] = [row.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (own.top < edge.top + head.offsetHeight || own.bottom > edge.bottom) frame.scrollTop += own.top - edge.top - edge.height / 3;
}

function lead(cell, { goes }) {
  const detail = { record: shown.records[cell.parentElement.sectionRowIndex], name: shown.columns[cell.cellIndex].name, goes };
  frame.dispatchEvent(new CustomEvent("cell-chosen", { detail, bubbles: true }));
}

body.addEventListener("click", ({ target }) => target.closest("td") && lead(target.closest("td"), { goes: true }));

body.addEventListener("keydown", (event) => {
  const cell = event.target.closest("td");
  const [down, right] = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1], Enter: [0, 0] }[event.key] ?? [];
  const next = down === undefined ? null : body.rows[cell.parentElement.sectionRowIndex + down]?.cells[cell.cellIndex + right];
  if (!next) return;
  event.preventDefault();
  next.focus();
  lead(next, { goes: event.key === "Enter" });
});
