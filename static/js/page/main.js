// What the user does in the Page tab: marking examples, correcting records, and going from a cell to its place.

import { request, showProblem } from "../connection.js";
import { mayEdit, shortcutOf } from "../shortcuts.js";
import { correct, withinRecord } from "./corrections.js";
import * as marks from "./examples.js";
import { nudge, pick, picked } from "./picking.js";
import {
  NOTHING, bench, byId, canMark, columns, isMarking, parseReading, pickedRecord, pickedValue, placedCells,
  sentMarks, state, storedRun,
} from "./state.js";
import * as table from "./table.js";
import { box, overlap, reveal, textOf } from "./text.js";
import { repaint, show, showPick } from "./view.js";

let previewsAsked = 0;

async function askForPreview() {
  const mine = ++previewsAsked;
  if (!isMarking()) return;
  bench.ariaBusy = "true";
  const body = new URLSearchParams({ marks: sentMarks() });
  const response = await request(bench.dataset.preview, { method: "POST", body });
  const answer = response && parseReading(await response.text());
  if (mine !== previewsAsked) return;
  if (answer?.error) showProblem(answer.error);
  state.preview = answer?.records ? answer : NOTHING;
  bench.ariaBusy = null;
  show();
}

function spend(message) {
  pick(null);
  state.news = message;
  showPick();
  box.focus({ preventScroll: true });
}

/** Begins an example with all that was read in the record. */
function promote(record) {
  marks.goToExample();
  marks.addMarks(...Object.entries(record.cells).map(([name, { value, start, end }]) => ({ name, value, start, end, page: start === undefined ? "" : state.run.page })));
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
  marks.addMarks({ name, value, page: state.run.page, ...picked });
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
    state.chosen = null;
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
  if (button?.name === "column") assign(button.value);
  else if (button?.dataset.nudge) nudge(button.dataset.nudge.split(",")[0], +button.dataset.nudge.split(",")[1]);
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
  const key = mayEdit && shortcutOf(event);
  if (/^[1-9]$/.test(key) && columns()[key - 1]) assign(columns()[key - 1].name);
  else if (key === "delete" || key === "backspace") byId("clear-value").click();
  else if (key === "enter" && event.target === box && canMark) byId("new-column").elements[0].focus();
  else if (event.key === "Escape" && event.target.form?.id === "new-column") box.focus();
  else return;
  event.preventDefault();
});

box.addEventListener("picked", ({ detail }) => {
  state.news = "";
  if (!picked) state.chosen = null;
  if (detail.isSettled) repaint();
  showPick();
});

function goToCell(record, name) {
  const cell = record.cells[name];
  const isPlaced = cell && "start" in cell;
  pick(isPlaced ? { start: cell.start, end: cell.end } : null);
  state.chosen = record;
  if (!isPlaced && name) state.news = cell ? `${name} is not in this page’s visible text.` : `No ${name} was read in this record. If it has one, select it and choose its column.`;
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
  state.preview = isMarking() ? { ...state.preview, strays: [] } : NOTHING;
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
  if (type === "renewed" && storedRun().run === state.run.run) return;
  const digest = state.chosen?.digest;
  state.run = storedRun();
  state.chosen = state.run.records.find((record) => record.digest === digest);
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
const wanted = !isMarking() && state.run.records.find((record) => record.digest === state.run.wanted?.digest);
reveal(state.run.opensAt, { atTop: true });
if (wanted) {
  goToCell(wanted, state.run.columns.find(({ id }) => id === state.run.wanted.column)?.name);
  box.focus({ preventScroll: true });
}
