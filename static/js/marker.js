// The form in which a record's fields are marked. Each hidden "span" holds "column:start:end" in code points.

import { draw, selected, textOf } from "./selection.js";
import { mayEdit } from "./shortcuts.js";

const boxOf = (form) => form.querySelector(".markable");
const itemsOf = (form) => [...form.querySelectorAll(".marker-fields li")];

function spanOf(item) {
  const letters = [...boxOf(item.closest("form")).textContent];
  const [, ...places] = item.querySelector("[name=span]").value.split(":");
  const [start, end] = places.map((place) => letters.slice(0, place).join("").length);
  return { start, end, label: item.querySelector("[data-assign]").dataset.label, colour: item.className };
}

function setSpan(item, start, end) {
  const text = boxOf(item.closest("form")).textContent;
  const field = item.querySelector("[name=span]");
  const places = [start, end].map((place) => [...text.slice(0, place)].length);
  field.value = [field.value.split(":")[0], ...places].join(":");
  delete item.dataset.asRead;
}

function redraw(form) {
  const box = boxOf(form);
  for (const item of itemsOf(form)) {
    // A value that its span doesn't spell stays as it was read, until the user marks another.
    if ("asRead" in item.dataset) continue;
    const value = textOf({ box, ...spanOf(item) });
    item.querySelector("[data-value]").textContent = value;
    item.querySelector("[data-clear]").hidden = !value;
  }
  draw(box, itemsOf(form).map(spanOf));
}

function say(form, problem) {
  Object.assign(form.querySelector("[data-problem]"), { textContent: problem, hidden: !problem });
}

function changed(form) {
  say(form, "");
  redraw(form);
  for (const label of form.querySelectorAll("[data-when-changed]")) label.textContent = label.dataset.whenChanged;
  boxOf(form).focus();
}

function assign(item) {
  const form = item.closest("form");
  if (selected?.box !== boxOf(form)) return say(form, "Select the value in the text first.");
  // Text belongs to one column, so a neighbour gives up what is taken from it.
  const text = selected.box.textContent;
  for (const other of itemsOf(form)) {
    let { start, end } = spanOf(other);
    if (start >= selected.end || end <= selected.start) continue;
    if (start < selected.start) end = start + text.slice(start, selected.start).replace(/[\s,;:(–—-]+$/, "").length;
    else start = end - text.slice(selected.end, end).replace(/^[\s,;:)–—-]+/, "").length;
    setSpan(other, ...(start < end ? [start, end] : [0, 0]));
  }
  setSpan(item, selected.start, selected.end);
  changed(form);
}

document.addEventListener("click", ({ target }) => {
  const item = target.closest(".marker-fields li");
  if (item && target.closest("[data-assign]")) assign(item);
  else if (item && target.closest("[data-clear]")) {
    setSpan(item, 0, 0);
    changed(item.closest("form"));
  }
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest(".marker");
  if (!form || !mayEdit || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const item = /^[1-9]$/.test(event.key) && itemsOf(form)[event.key - 1];
  if (item) assign(item);
  else if (event.key === "Enter" && event.target === boxOf(form)) form.querySelector(".primary").click();
  else return;
  event.preventDefault();
});

document.addEventListener("selected", ({ target }) => {
  const form = target.closest(".marker");
  form.classList.toggle("has-selection", Boolean(selected));
  form.querySelector("[data-selection]").textContent = selected ? textOf(selected) : "";
});

function drawNew() {
  for (const form of document.querySelectorAll(".marker:not([data-drawn])")) {
    form.dataset.drawn = "";
    redraw(form);
  }
}

document.addEventListener("renewed", drawNew);
document.addEventListener("dialog-filled", drawNew);
drawNew();
