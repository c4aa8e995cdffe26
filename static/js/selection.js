// Selecting whole words in a .markable text, by mouse, touch or keyboard, and drawing marks on it.
// Places count UTF-16 units, as the DOM does.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
export const WORD = new RegExp(
  `[${UNSPACED}]\\p{M}*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+|\\p{N}+|\\p{RI}{2}|\\S(?:\\u200d\\S|[\\p{M}\\p{EMod}])*`,
  "gu",
);

/** {box, start, end}, or null. It outlasts the browser's own selection, which a click on a button ends. */
export let selected = null;
let anchor = -1;
let cursor = -1;

const wordsOf = (box) => [...box.textContent.matchAll(WORD)].map((word) => [word.index, word.index + word[0].length]);

export const textOf = ({ box, start, end }) => box.textContent.slice(start, end).replace(/\s+/g, " ").trim();

function placeOf(box, node, offset) {
  const before = document.createRange();
  before.selectNodeContents(box);
  const side = before.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, offset);
  return before.toString().length;
}

function pointAt(box, place) {
  const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && place > texts.currentNode.length) place -= texts.currentNode.length;
  return [texts.currentNode, place];
}

function announce(box, selection) {
  selected = selection;
  box.dispatchEvent(new Event("selected", { bubbles: true }));
}

function choose(box, from, to) {
  const words = wordsOf(box);
  [anchor, cursor] = [from, to];
  announce(box, { box, start: words[Math.min(from, to)][0], end: words[Math.max(from, to)][1] });
}

function show() {
  const { box, start, end } = selected;
  getSelection().setBaseAndExtent(...pointAt(box, start), ...pointAt(box, end));
}

/** Takes the words that the browser's selection touches. Returns whether there are any. */
function takeSelection({ orClick }) {
  const selection = getSelection();
  const node = selection.anchorNode;
  const box = (node?.closest ? node : node?.parentElement)?.closest(".markable");
  if (!box || (selection.isCollapsed && !orClick)) return false;
  const range = selection.getRangeAt(0);
  const start = placeOf(box, range.startContainer, range.startOffset);
  const end = placeOf(box, range.endContainer, range.endOffset);
  const words = wordsOf(box);
  let first = words.findIndex((word) => word[1] > start);
  let last = words.findLastIndex((word) => word[0] < end);
  if (start === end) first = last = words.findLastIndex((word) => word[0] <= start);
  if (first < 0 || last < first) return false;
  const isKnown = selected?.box === box && selected.start === words[first][0] && selected.end === words[last][1];
  if (!isKnown) choose(box, first, last);
  return true;
}

/** Marks are {start, end, label, colour}. The selection is spent, but the keys go on from where it was. */
export function draw(box, marks) {
  const text = box.textContent;
  const parts = [];
  let done = 0;
  for (const { start, end, label, colour } of marks.toSorted((a, b) => a.start - b.start)) {
    if (start < done || end <= start) continue;
    const mark = Object.assign(document.createElement("mark"), { className: colour, textContent: text.slice(start, end) });
    mark.dataset.label = label;
    parts.push(text.slice(done, start), mark);
    done = end;
  }
  box.replaceChildren(...parts, text.slice(done));
  if (selected?.box !== box) return;
  getSelection().removeAllRanges();
  announce(box, null);
}

let lastBox = null;
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".markable") || target === lastBox) return;
  lastBox = target;
  anchor = cursor = -1;
  announce(target, null);
});

document.addEventListener("selectionchange", () => takeSelection({ orClick: false }));

document.addEventListener("mouseup", (event) => {
  if (event.target.closest("button, a, input, select, textarea")) return;
  if (takeSelection({ orClick: Boolean(event.target.closest(".markable")) })) show();
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!box.matches(".markable") || event.altKey || event.metaKey) return;
  const count = wordsOf(box).length;
  const forward = getComputedStyle(box).direction === "rtl" ? -1 : 1;
  const to = { ArrowRight: cursor + forward, ArrowLeft: cursor - forward, Home: 0, End: count - 1 }[event.key];
  if (to === undefined || !count) return;
  event.preventDefault();
  const word = Math.min(Math.max(to, 0), count - 1);
  choose(box, event.shiftKey && selected?.box === box ? anchor : word, word);
  show();
});
