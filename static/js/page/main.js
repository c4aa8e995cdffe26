// The Page tab. It shows the run's reading, which a click corrects, or a first reading by marked examples.

import { request, showProblem } from "../connection.js";
import { shortcutOf } from "../shortcuts.js";
import { correct, withinRecord } from "./corrections.js";
import * as marks from "./examples.js";
import { paint } from "./paint.js";
import { know, nudge, pick, picked } from "./picking.js";
import * as table from "./table.js";
import { box, holds, overlap, reveal, textOf } from "./text.js";

const COLOURS = 6;
const byId = (id) => document.getElementById(id);
const bench = byId("bench");
const canMark = "canMark" in bench.dataset;
const canEdit = !document.body.classList.contains("only-views");
const NOTHING = { records: [], count: 0, strays: [] };

const stored = () => JSON.parse(byId("readings").textContent);
let run = stored();
let preview = NOTHING;
let previewsAsked = 0;
/** The record whose cell was chosen. A heading is part of many, so the pick alone may not tell. */
let chosen = null;
let news = "";

const isMarking = () => canMark && (marks.draft.isOpen || !("hasTable" in bench.dataset));
const replaces = () => Boolean(byId("replaces")?.checked);
const records = () => (isMarking() ? preview : run).records;
const usedRecords = () => records().filter((record) => !record.rejection);
const stretchesOf = (record) => record.stretches.map(([start, length]) => ({ start, end: start + length }));
const placedCells = (record) => Object.entries(record.cells).flatMap(([name, cell]) => ("start" in cell ? [{ name, ...cell }] : []));
const ownMarks = () => (isMarking() ? marks.draft.examples.flat().filter((mark) => mark.page === run.page) : []);

function columns() {
  const names = new Set([...run.columns.map(({ name }) => name), ...(isMarking() ? marks.markedNames() : [])]);
  return [...names].map((name, position) => ({ id: run.columns[position]?.id, name, colour: `field-${position % COLOURS}` }));
}

const colourOf = (name) => columns().find((column) => column.name === name)?.colour;
const sentMarks = () => marks.asSent(columns().map(({ name }) => name), run.page, replaces());

function pickedRecord() {
  const isHolder = (record) => picked && stretchesOf(record).some((own) => overlap(own, picked));
  return records().includes(chosen) && (!picked || isHolder(chosen)) ? chosen : (usedRecords().find(isHolder) ?? records().find(isHolder));
}

function pickedValue() {
  const record = pickedRecord();
  const values = isMarking() ? [...ownMarks(), ...(record ? placedCells(record) : [])] : record ? placedCells(record) : [];
  return picked && values.find((value) => value.start === picked.start && value.end === picked.end);
}

function repaint() {
  const colours = new Map(columns().map(({ name, colour }) => [name, colour]));
  const named = (name) => (stretch) => ({ ...stretch, name });
  const values = [...records().flatMap(placedCells), ...ownMarks()];
  const current = pickedRecord();
  know({ values, records: records().map((record) => stretchesOf(record).reduce((a, b) => (a.start > b.start ? a : b))) });
  paint([
    ...(isMarking() ? [] : run.missed.map(([start, end]) => ({ start, end, name: "missed" }))),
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
  if (!picked && news) return news;
  if (!picked && !canEdit) return "Select a value to see its row.";
  if (!picked) return isMarking() ? "Click a value on the page, or select part of one, and give it a column." : "Click a value on the page to correct it.";
  if (isMarking()) return ownMarks().includes(value) ? `is marked as ${value.name}.` : `Choose its column in example ${marks.draft.current + 1}.`;
  if (value) return `is read as ${value.name}, with a confidence of ${Math.floor(value.confidence * 100)}%.`;
  if (record?.rejection) return `was rejected. ${record.rejection}${canEdit ? " Give a value its column to take it in." : ""}`;
  if (record) return canEdit ? "Choose its column to correct this record." : "is not read as a value.";
  const isMissed = run.missed.some(([start, end]) => holds({ start, end }, picked.start));
  return `${isMissed ? "stands like the records, but was not read" : "is in no record"}.${canMark ? " Give it a column to make an example of it." : ""}`;
}

function showPick() {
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
  for (const [id, isUsable] of Object.entries(usable)) if (byId(id)) byId(id).disabled = !(isUsable && canEdit);
  for (const button of bench.querySelectorAll("[data-nudge]")) button.disabled = !picked;
  table.select(record, value?.name);
}

function tally() {
  const { count } = isMarking() ? preview : run;
  const shown = usedRecords().length;
  const own = `${count.toLocaleString("en")} record${count === 1 ? "" : "s"} on this page${shown < count ? `, ${shown.toLocaleString("en")} of them in this part` : ""}`;
  if (!isMarking()) return own;
  if (count) return `A first reading: ${own}. The run reads more exactly.`;
  return ownMarks().length ? "No list on this page has these values. If it shows one thing, mark another on the next such page." : "The table fills as you mark.";
}

function swatchOf({ name, colour }, position) {
  const button = Object.assign(document.createElement("button"), { className: `button swatch ${colour}`, disabled: !canEdit, onclick: () => assign(name) });
  const key = Object.assign(document.createElement("kbd"), { textContent: position + 1, ariaHidden: "true", hidden: position > 8 || !canEdit });
  button.append(key, Object.assign(document.createElement("bdi"), { textContent: name }));
  return button;
}

function show() {
  for (const part of bench.querySelectorAll("[data-mode]")) part.hidden = (part.dataset.mode === "mark") !== isMarking();
  byId("swatches").replaceChildren(...columns().map(swatchOf));
  byId("tally").textContent = tally();
  const isMarked = ({ name }) => marks.markedNames().includes(name);
  table.fill(isMarking() && replaces() ? columns().filter(isMarked) : columns(), usedRecords());
  if (canMark) {
    marks.listExamples(byId("examples"), colourOf);
    byId("save-marks").elements.marks.value = sentMarks();
    const strays = preview.strays.map(([example, column]) => `${columns()[column]?.name} of example ${example + 1}`);
    const warning = `${strays.join(", ")} ${strays.length > 1 ? "seem" : "seems"} to belong to another record. Use “Next example” between records.`;
    Object.assign(byId("strays"), { textContent: warning, hidden: !strays.length });
  }
  repaint();
  showPick();
}

async function askForPreview() {
  const mine = ++previewsAsked;
  if (!isMarking()) return;
  bench.ariaBusy = "true";
  const body = new URLSearchParams({ marks: sentMarks() });
  const answer = await (await request(bench.dataset.preview, { method: "POST", body }))?.json();
  if (mine !== previewsAsked) return;
  if (answer?.error) showProblem(answer.error);
  preview = answer?.records ? answer : NOTHING;
  bench.ariaBusy = null;
  show();
}

function spend(message) {
  pick(null);
  news = message;
  showPick();
  box.focus({ preventScroll: true });
}

/** Begins an example with all that was read in the record. */
function promote(record) {
  marks.goToExample();
  marks.addMarks(...Object.entries(record.cells).map(([name, { value, start, end }]) => ({ name, value, start, end, page: start === undefined ? "" : run.page })));
}

function assign(name) {
  if (!picked) return spend("Select a value on the page first.");
  const [record, value, column] = [pickedRecord(), textOf(picked), columns().find((own) => own.name === name)];
  const span = !isMarking() && column && record && withinRecord(record, picked);
  if (span) {
    correct(record, "reread", [column.id, ...span].join(":"));
    for (const cell of placedCells(record)) if (overlap(cell, picked)) delete record.cells[cell.name];
    Object.assign(record, { rejection: "" }).cells[name] = { value, confidence: 1, ...picked };
    show();
    return spend(`“${value}” is now this record’s ${name}.`);
  }
  if (!canMark) return spend("That text is in no record, and a saved model takes no examples.");
  if (!isMarking() && record && !record.rejection) promote(record);
  const earlier = marks.currentExample().find((mark) => mark.name === name && !overlap(mark, picked));
  marks.addMarks({ name, value, page: run.page, ...picked });
  const own = `Marked as “${name}” in example ${marks.draft.current + 1}`;
  spend(earlier ? `${own}, in place of “${earlier.value}”. For another record, use “Next example” first.` : `${own}. Mark its other values, or go on to the next example.`);
}

const acts = {
  "clear-value"() {
    const [record, value] = [pickedRecord(), pickedValue()];
    if (isMarking()) marks.removeMark(value);
    else {
      correct(record, "reread", `${columns().find(({ name }) => name === value.name).id}:0:0`);
      delete record.cells[value.name];
      show();
    }
    spend(isMarking() ? "The mark is removed." : `This record now has no ${value.name}.`);
  },
  "accept-record"() {
    correct(pickedRecord(), "answer");
    spend("The record is confirmed as read.");
  },
  "reject-record"() {
    correct(pickedRecord(), "reject");
    chosen = null;
    spend("The record is rejected.");
  },
  "promote-record"() {
    promote(pickedRecord());
    spend(`It is example ${marks.draft.current + 1}. Mark again any value that is wrong.`);
  },
  "next-example"() {
    marks.goToExample();
    spend(`Mark the values of example ${marks.draft.current + 1}, in another record.`);
  },
  "start-marking"() {
    marks.open();
    spend("");
  },
  "discard-marks"() {
    marks.discard();
    spend("");
  },
};

bench.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.nudge) nudge(button.dataset.nudge.split(",")[0], +button.dataset.nudge.split(",")[1]);
  else if (button && Object.hasOwn(acts, button.id)) acts[button.id]();
});

byId("new-column")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const input = event.target.elements[0];
  const name = input.value.trim().replace(/\s+/g, " ");
  if (!name) return input.focus();
  if (picked) input.value = "";
  assign(columns().find((column) => column.name.toLowerCase() === name.toLowerCase())?.name ?? name);
});

bench.addEventListener("keydown", (event) => {
  const key = canEdit && shortcutOf(event);
  if (/^[1-9]$/.test(key) && columns()[key - 1]) assign(columns()[key - 1].name);
  else if (key === "delete" || key === "backspace") byId("clear-value").click();
  else if (key === "enter" && event.target === box && canMark) byId("new-column").elements[0].focus();
  else if (event.key === "Escape" && event.target.form?.id === "new-column") box.focus();
  else return;
  event.preventDefault();
});

box.addEventListener("picked", ({ detail }) => {
  news = "";
  if (!picked) chosen = null;
  if (detail.isSettled) repaint();
  showPick();
});

function goToCell(record, name) {
  const cell = record.cells[name];
  const isPlaced = cell && "start" in cell;
  pick(isPlaced ? { start: cell.start, end: cell.end } : null);
  chosen = record;
  if (!isPlaced && name) news = cell ? `${name} is not in this page’s visible text.` : `No ${name} was read in this record. If it has one, select it and choose its column.`;
  repaint();
  showPick();
  table.select(record, name);
  reveal(isPlaced ? cell.start : Math.max(...record.stretches.map(([start]) => start)));
}

bench.addEventListener("cell-chosen", ({ detail: { record, name, goes } }) => {
  if (goes && record.cells[name]?.url) return location.assign(bench.dataset.here + record.cells[name].url);
  goToCell(record, name);
  if (!goes) return;
  box.focus({ preventScroll: true });
  box.scrollIntoView({ block: "nearest" });
});

byId("replaces")?.addEventListener("change", marks.open);

document.addEventListener("marks-changed", () => {
  preview = isMarking() ? { ...preview, strays: [] } : NOTHING;
  show();
  askForPreview();
});

document.addEventListener("acted", ({ detail }) => {
  if (!detail.body.has("marks") || !detail.isSaved) return;
  marks.discard();
  location.assign(bench.dataset.table);
});

// What was drawn ahead of the run stays until that run has read the page, or the correction is refused.
function takeStored({ type }) {
  if (type === "renewed" && stored().run === run.run) return;
  const digest = chosen?.digest;
  run = stored();
  chosen = run.records.find((record) => record.digest === digest);
  show();
}
document.addEventListener("renewed", takeStored);
document.addEventListener("refused", takeStored);

if (canMark && new URLSearchParams(location.search).has("mark")) {
  history.replaceState(null, "", location.href.replace(/[?&]mark\b[^&#]*/, ""));
  marks.open();
} else {
  show();
  askForPreview();
}
const wanted = !isMarking() && run.records.find((record) => record.digest === run.wanted?.digest);
if (!box.querySelector(".printed")) reveal(run.opensAt, { atTop: true });
if (wanted) {
  goToCell(wanted, run.columns.find(({ id }) => String(id) === run.wanted.column)?.name);
  if (box.querySelector(".printed")) box.scrollTop = 0;
  box.focus({ preventScroll: true });
}
