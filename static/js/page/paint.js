// Colours stretches of the rebuilt page.

import { first, last, runs, slice } from "./text.js";

const PLAIN = { names: "", label: undefined };

/** Each layer is {start, end, name}, and has a `label` if it is a column's value. Later labels win.
 * One with no name wipes its stretch clean. */
export function paint(layers) {
  const looks = new Array(last - first).fill(PLAIN);
  for (const { start, end, name, label } of layers) {
    const mixed = new Map();
    for (let place = Math.max(start, first) - first; place < Math.min(end, last) - first; place++) {
      const under = looks[place];
      if (!mixed.has(under)) {
        const isValue = label !== undefined;
        mixed.set(under, isValue ? { ...under, colour: name, label } : { ...under, names: `${under.names} ${name}` });
      }
      looks[place] = name ? mixed.get(under) : PLAIN;
    }
  }
  for (const run of runs) repaint(run, looks);
}

function repaint(run, looks) {
  const pieces = [];
  for (let start = run.start, end = start; start < run.end; start = end) {
    while (end < run.end && looks[end - first] === looks[start - first]) end++;
    pieces.push({ start, end, ...looks[start - first] });
  }
  const drawn = pieces.some(({ names, colour }) => names || colour) ? JSON.stringify(pieces) : undefined;
  if (drawn === run.drawn) return;
  run.drawn = drawn;
  run.element.replaceChildren(...pieces.map(nodeOf));
}

function nodeOf({ start, end, names, colour, label }) {
  if (!names && !colour) return slice(start, end);
  const node = document.createElement(colour ? "mark" : "span");
  Object.assign(node, { className: `${colour ?? ""}${names}`.trim(), textContent: slice(start, end) });
  if (colour) node.title = label;
  return node;
}
