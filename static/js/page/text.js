// The shown part of the page's text: its words and phrases, and where the rebuilt page has them.
// A stretch is {start, end}, in code points of the whole page's text.

import { WORD } from "../selection.js";

export const box = document.querySelector("#rebuilt");
export const first = JSON.parse(document.querySelector("#readings script").textContent).start;
const letters = [...JSON.parse(document.querySelector("#page-text").textContent)];
export const last = first + letters.length;

// With a stand-in for each letter that takes two UTF-16 units, a pattern's index counts code points.
const flat = letters.map((own) => (own.length === 1 ? own : /\p{sc=Han}/u.test(own) ? "字" : /\p{L}/u.test(own) ? "a" : "□")).join("");
const words = [...flat.matchAll(WORD)].map(({ index, 0: word }) => ({ start: first + index, end: first + index + word.length }));
const BETWEEN_PHRASES = /[,;:.](?=\s)|[|()[\]–—•·，、；：（）\t\n“”"]|\s[-/]\s/gu;
const ORNAMENT = /[\s,;:|/•·–—-]/u;
const PART_OF_NUMBER = /^[\p{Sc}\d.,%]+$/u;

/** Each stretch of text between two tags, with its element. */
export const runs = [...box.querySelectorAll("[data-at]")]
  .map((element) => ({ element, start: +element.dataset.at, end: +element.dataset.at + [...element.textContent].length }))
  .sort((a, b) => a.start - b.start);

export const slice = (start, end) => letters.slice(Math.max(start - first, 0), Math.max(end - first, 0)).join("");
export const textOf = ({ start, end }) => slice(start, end).replace(/\s+/g, " ").trim();
export const holds = (stretch, place) => stretch.start <= place && place < stretch.end;
export const overlap = (one, other) => one.start < other.end && other.start < one.end;

/** The first of these ordered stretches that ends after the place, or else the last. */
function indexAt(stretches, place) {
  let [low, high] = [0, stretches.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stretches[middle].end > place) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const runAt = (place) => runs[indexAt(runs, place)];

/** With `step`, so many words on from there. */
export const wordAt = (place, step = 0) => words[Math.min(Math.max(indexAt(words, place) + step, 0), words.length - 1)];

/** Widened to whole words. A word ends where its element does, although the text may have no space there. */
export function snapped({ start, end }) {
  const [opening, closing] = [wordAt(start), words[indexAt(words, end - 1) - (wordAt(end - 1).start >= end)]];
  if (!closing || closing.end <= opening.start) return null;
  return {
    start: Math.max(opening.start, runAt(start).start),
    end: Math.min(closing.end, runAt(Math.min(end, closing.end) - 1).end),
  };
}

/** Without the separators at its ends, and without brackets that enclose it or are left open. */
export function trimmed({ start, end }) {
  const at = (place) => flat[place - first] ?? "";
  const isSign = (place) => at(place) === "-" && /\d/.test(at(place + 1));
  for (let size = Infinity; end - start < size; ) {
    size = end - start;
    const text = flat.slice(start - first, end - first);
    if ((ORNAMENT.test(at(start)) && !isSign(start)) || /^[)\].]\s|^\([^)]*\)?$/.test(text)) start += size > 1;
    else if (ORNAMENT.test(at(end - 1)) || /[([]$|^[^(]*\)$/.test(text)) end -= size > 1;
  }
  return { start, end };
}

/** The run, and for a number those glued to it, such as its currency and its cents. */
export function valueAt(place) {
  let low = indexAt(runs, place);
  let high = low;
  const joins = (one, other) => one?.end === other?.start && [one, other].every((run) => PART_OF_NUMBER.test(textOf(run)));
  while (joins(runs[low - 1], runs[low])) low--;
  while (joins(runs[high], runs[high + 1])) high++;
  return { start: runs[low].start, end: runs[high].end };
}

/** The part of the stretch between the punctuation on either side of the place. */
export function phraseAt(place, { start, end }) {
  const [from, text] = [start, flat.slice(start - first, end - first)];
  for (const { index, 0: mark } of text.matchAll(BETWEEN_PHRASES)) {
    const isInitial = mark === "." && /(^|\P{L})\p{Lu}\p{Ll}?$/u.test(text.slice(Math.max(index - 3, 0), index));
    if (isInitial) continue;
    if (from + index + mark.length <= place) start = from + index + mark.length;
    else if (from + index > place) end = Math.min(end, from + index);
  }
  return trimmed({ start, end });
}

/** Of a point of the browser's selection. */
export function placeOf(node, offset) {
  const before = new Range();
  const own = (node.closest ? node : node.parentElement).closest("[data-at]");
  before.setStart(own ?? box, 0);
  before.setEnd(node, offset);
  if (own) return +own.dataset.at + [...before.toString()].length;
  return runs.find(({ element }) => before.comparePoint(element, 0) > 0)?.start ?? last;
}

/** Scrolls the page's own box, and never the window. */
export function reveal(place, { atTop = false } = {}) {
  const run = runAt(place);
  if (!run) return;
  const [own, frame] = [(run.element.querySelector(".picked") ?? run.element).getBoundingClientRect(), box.getBoundingClientRect()];
  if (atTop || own.top < frame.top || own.bottom > frame.bottom) box.scrollTop += own.top - frame.top - frame.height / (atTop ? 6 : 3);
  if (own.left < frame.left || own.right > frame.right) box.scrollLeft += own.left - frame.left - 24;
}
