// Draws the Page tab from its state.

import { mayEdit } from "../shortcuts.js";
import * as marks from "./examples.js";
import { paint } from "./paint.js";
import { know, picked } from "./picking.js";
import {
  bench, byId, canMark, columns, isMarking, ownMarks, pickedRecord, pickedValue, placedCells, records,
  replaces, sentMarks, state, stretchesOf, usedRecords,
} from "./state.js";
import * as table from "./table.js";
import { holds, textOf } from "./text.js";

export function repaint() {
  const colours = new Map(columns().map(({ name, colour }) => [name, colour]));
  const named = (name) => (stretch) => ({ ...stretch, name });
  const values = [...records().flatMap(placedCells), ...ownMarks()];
  const current = pickedRecord();
  know({ values, records: records().map((record) => stretchesOf(record).reduce((a, b) => (a.start > b.start ? a : b))) });
  paint([
    ...(isMarking() ? [] : state.run.missed.map(([start, end]) => ({ start, end, name: "missed" }))),
    ...records().filter((record) => record.rejection).flatMap(stretchesOf).map(named("rejected")),
    // A rejected row may share a heading or a tall cell with one that is used.
    ...usedRecords().flatMap(stretchesOf),
    ...(current ? stretchesOf(current).map(named("current")) : []),
    ...values.map(({ start, end, name }) => ({ start, end, name: colours.get(name), label: name })),
    ...values.filter(table.isDoubtful).map(named("doubtful")),
    ...ownMarks().map(named("given")),
    ...(picked ? [{ ...picked, name: "picked" }] : []),
  ]);
}

function advice() {
  const [record, value] = [pickedRecord(), pickedValue()];
  if (!picked && state.news) return state.news;
  if (!picked && !mayEdit) return "Select a value to see its row.";
  if (!picked) return isMarking() ? "Click a value on the page, or select part of one, and give it a column." : "Click a value on the page to correct it.";
  if (isMarking()) return ownMarks().includes(value) ? `is marked as ${value.name}.` : `Choose its column in example ${marks.draft.current + 1}.`;
  if (value) return `is read as ${value.name}, with a confidence of ${Math.floor(value.confidence * 100)}%.`;
  if (record?.rejection) return `was rejected. ${record.rejection}${mayEdit ? " Give a value its column to take it in." : ""}`;
  if (record) return mayEdit ? "Choose its column to correct this record." : "is not read as a value.";
  const isMissed = state.run.missed.some(([start, end]) => holds({ start, end }, picked.start));
  return `${isMissed ? "stands like the records, but was not read" : "is in no record"}.${canMark ? " Give it a column to make an example of it." : ""}`;
}

export function showPick() {
  const [record, value] = [pickedRecord(), pickedValue()];
  const quoted = picked ? [Object.assign(document.createElement("bdi"), { textContent: textOf(picked) }), " "] : [];
  byId("picked").replaceChildren(...quoted, Object.assign(document.createElement("span"), { textContent: advice() }));
  bench.classList.toggle("has-selection", Boolean(picked));
  const isUsed = Boolean(record) && !record.rejection;
  const usable = {
    "clear-value": isMarking() ? ownMarks().includes(value) : value,
    "accept-record": !isMarking() && isUsed,
    "reject-record": !isMarking() && isUsed,
    "promote-record": isMarking() && isUsed && record.example === null,
    "next-example": isMarking() && marks.currentExample().length,
  };
  for (const [id, isUsable] of Object.entries(usable)) if (byId(id)) byId(id).disabled = !(isUsable && mayEdit);
  for (const button of bench.querySelectorAll("[data-nudge]")) button.disabled = !picked;
  table.select(record, value?.name);
}

function tally() {
  const { count } = isMarking() ? state.preview : state.run;
  const shown = usedRecords().length;
  const own = `${count.toLocaleString("en")} record${count === 1 ? "" : "s"} on this page${shown < count ? `, ${shown.toLocaleString("en")} of them in this part` : ""}`;
  if (!isMarking()) return own;
  if (count) return `A first reading: ${own}. The run reads more exactly.`;
  return ownMarks().length ? "No list on this page has these values. If it shows one thing, mark another on the next such page." : "The table fills as you mark.";
}

function swatchOf({ name, colour }, position) {
  const button = Object.assign(document.createElement("button"), { className: `button swatch ${colour}`, name: "column", value: name, disabled: !mayEdit });
  const key = Object.assign(document.createElement("kbd"), { textContent: position + 1, ariaHidden: "true", hidden: position > 8 || !mayEdit });
  button.append(key, Object.assign(document.createElement("bdi"), { textContent: name }));
  return button;
}

export function show() {
  for (const part of bench.querySelectorAll("[data-mode]")) part.hidden = (part.dataset.mode === "mark") !== isMarking();
  byId("swatches").replaceChildren(...columns().map(swatchOf));
  byId("tally").textContent = tally();
  const isMarked = ({ name }) => marks.markedNames().includes(name);
  table.fill(isMarking() && replaces() ? columns().filter(isMarked) : columns(), usedRecords());
  if (canMark) {
    marks.listExamples(byId("examples"), columns());
    byId("save-marks").elements.marks.value = sentMarks();
    const strays = state.preview.strays.map(([example, column]) => `${columns()[column]?.name} of example ${example + 1}`);
    const warning = `${strays.join(", ")} ${strays.length > 1 ? "seem" : "seems"} to belong to another record. Use “Next example” between records.`;
    Object.assign(byId("strays"), { textContent: warning, hidden: !strays.length });
  }
  repaint();
  showPick();
}
