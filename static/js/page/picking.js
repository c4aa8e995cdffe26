// Picking a stretch of the page, by mouse, touch or keyboard.

import { box, first, holds, last, phraseAt, placeOf, reveal, runAt, runs, snapped, textOf, trimmed, valueAt, wordAt } from "./text.js";

const VALUES_TO_A_LEAP = 10;

/** A stretch, or null. */
export let picked = null;
/** The word or value from which Shift extends. It stays when the pick is spent, so that the keys go on from it. */
let anchor = null;
let cursor = null;
let known = { values: [], records: [] };

/** The stretches that have been read: a click takes such a value whole, and Page Down goes to a record. */
export const know = (stretches) => (known = stretches);

/** While the browser's own selection is being dragged, repainting the page would end it. */
export function pick(stretch, { isSettled = true } = {}) {
  picked = stretch;
  anchor = cursor = stretch ?? cursor;
  if (isSettled && box.contains(getSelection().anchorNode)) getSelection().removeAllRanges();
  box.dispatchEvent(new CustomEvent("picked", { detail: { isSettled } }));
}

function extend(to) {
  const from = picked ? anchor : to;
  pick({ start: Math.min(from.start, to.start), end: Math.max(from.end, to.end) });
  [anchor, cursor] = [from, to];
}

/** The value that was read there, or else the text between the nearest tags and such values. */
function unitAt(place) {
  const read = known.values.findLast((value) => holds(value, place));
  if (read) return { start: read.start, end: read.end };
  let { start, end } = valueAt(place);
  for (const value of known.values) {
    if (value.end <= place) start = Math.max(start, value.end);
    else end = Math.min(end, value.start);
  }
  return trimmed({ start, end });
}

const wordOf = (place) => snapped({ start: place, end: place + 1 });

/** Another click inside the pick narrows it to a phrase, then to a word, and then begins again. */
function clickAt(place, extends_) {
  if (extends_) return extend(wordOf(place));
  const narrower = picked && holds(picked, place) ? [phraseAt(place, picked), wordOf(place)] : [];
  pick(narrower.find((own) => own.start < own.end && own.end - own.start < picked.end - picked.start) ?? unitAt(place));
}

function dragged() {
  const selection = getSelection();
  if (selection.isCollapsed || !box.contains(selection.anchorNode) || !runs.length) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const start = box.contains(startContainer) ? placeOf(startContainer, startOffset) : first;
  const end = box.contains(endContainer) ? placeOf(endContainer, endOffset) : last;
  return start < end ? snapped({ start, end }) : null;
}

function placeUnder({ target, clientX, clientY }) {
  const element = target.closest("[data-at]");
  if (!element) return null;
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  const range = caret ? null : document.caretRangeFromPoint(clientX, clientY);
  const node = caret?.offsetNode ?? range?.startContainer;
  const run = runAt(+element.dataset.at);
  const place = element.contains(node) ? Math.min(placeOf(node, caret?.offset ?? range.startOffset), run.end - 1) : run.start;
  // The caret falls between letters, and after a word's last one it is still that word that was meant.
  return place > run.start && !/[\p{L}\p{N}]/u.test([...element.textContent][place - run.start]) ? wordAt(place - 1).start : place;
}

document.addEventListener("selectionchange", () => {
  const stretch = dragged();
  if (stretch) pick(stretch, { isSettled: false });
});

// The browser's double click and Shift-click would select by its own rules.
box.addEventListener("mousedown", (event) => {
  if (event.detail < 2 && !event.shiftKey) return;
  event.preventDefault();
  box.focus({ preventScroll: true });
});

document.addEventListener("mouseup", (event) => {
  const stretch = dragged();
  if (stretch) return pick(stretch);
  if (event.button || !box.contains(event.target)) return;
  const place = placeUnder(event);
  if (place === null) pick(null);
  else clickAt(place, event.shiftKey);
});

function firstInSight() {
  const { top } = box.getBoundingClientRect();
  return (runs.find(({ element }) => element.getBoundingClientRect().top >= top) ?? runs[0]).start;
}

const wordBeside = ({ start, end }, step) => wordOf(step > 0 ? Math.min(Math.max(wordAt(end).start, end), last - 1) : Math.min(wordAt(start, -(wordAt(start).start >= start)).end, start || 1) - 1);

function unitBeside(from, step) {
  for (let word = wordBeside(from, step), before = from; word && word.start !== before.start; ) {
    const unit = unitAt(word.start);
    if (holds(unit, word.start) && /[\p{L}\p{N}\p{S}]/u.test(textOf(unit)) && !holds(from, unit.start)) return unit;
    [before, word] = [word, wordBeside(word, step)];
  }
  return from;
}

function recordBeside(from, step) {
  if (!known.records.length) return Array.from({ length: VALUES_TO_A_LEAP }).reduce((unit) => unitBeside(unit, step), from);
  const record = step > 0 ? known.records.find((own) => own.start > from.start) : known.records.findLast((own) => own.end <= from.start);
  return record ? unitAt(Math.max(record.start, first)) : from;
}

box.addEventListener("keydown", (event) => {
  if (event.target !== box || event.altKey || event.ctrlKey || event.metaKey || !runs.length) return;
  if (event.key === "Escape") return pick(null);
  const forward = cursor && getComputedStyle(runAt(cursor.start).element).direction === "rtl" ? -1 : 1;
  const [beside, step] = {
    ArrowRight: [wordBeside, forward], ArrowLeft: [wordBeside, -forward], ArrowDown: [unitBeside, 1], ArrowUp: [unitBeside, -1],
    PageDown: [recordBeside, 1], PageUp: [recordBeside, -1],
  }[event.key] ?? [];
  if (!beside) return;
  event.preventDefault();
  // From a value of several words, the first step by word goes into it.
  const inner = cursor && picked && !event.shiftKey && beside === wordBeside && wordOf(step > 0 ? cursor.start : cursor.end - 1);
  const to = !cursor ? unitAt(firstInSight()) : inner && inner.end - inner.start < cursor.end - cursor.start ? inner : beside(cursor, step);
  if (!to) return;
  (event.shiftKey ? extend : pick)(to);
  reveal(to.start);
});

/** Moves one end of the pick by a word, for those who have no Shift key. */
export function nudge(side, step) {
  const edge = wordOf(side === "start" ? picked.start : picked.end - 1);
  const moved = { ...picked, [side]: (wordBeside(edge, step) ?? edge)[side] };
  if (moved.start < moved.end) pick(moved);
}
