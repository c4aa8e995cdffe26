// The examples that are being marked. They stay with the browser's tab until they are saved, so that they
// can be marked on several pages. Each is a list of {name, value, page, start, end}.

import { overlap } from "./text.js";

const key = `marks ${document.querySelector("#bench").dataset.project}`;
const blank = () => ({ isOpen: false, names: [], examples: [[]], current: 0 });

export const draft = JSON.parse(sessionStorage.getItem(key)) ?? blank();
export const currentExample = () => draft.examples[draft.current];
/** In the order in which they were first marked, so that a column keeps its key and its colour. */
export const markedNames = () => draft.names.filter((name) => draft.examples.flat().some((mark) => mark.name === name));

function changed() {
  sessionStorage.setItem(key, JSON.stringify(draft));
  document.dispatchEvent(new Event("marks-changed"));
}

export function open() {
  draft.isOpen = true;
  changed();
}

export function discard() {
  Object.assign(draft, blank());
  changed();
}

/** Text belongs to one column, and a column has one value, so an earlier mark may give way. */
export function addMarks(...marks) {
  const clash = (one, other) => one.name === other.name || (one.page === other.page && overlap(one, other));
  for (const mark of marks) draft.examples[draft.current] = [...currentExample().filter((own) => !clash(own, mark)), mark];
  draft.names = [...new Set([...draft.names, ...marks.map((mark) => mark.name)])];
  open();
}

export function removeMark(mark) {
  draft.examples = draft.examples.map((example) => example.filter((own) => own !== mark));
  changed();
}

/** With no number, a new one begins. One that was left empty goes. */
export function goToExample(number) {
  const example = draft.examples[number] ?? [];
  draft.examples = draft.examples.filter((own) => own.length || own === example);
  if (!draft.examples.includes(example)) draft.examples.push(example);
  draft.current = draft.examples.indexOf(example);
  changed();
}

export function removeExample(number) {
  draft.examples[number] = [];
  goToExample(number === draft.current ? undefined : draft.current);
}

/** As the server takes them. Only the marks on this page have a place. */
export function asSent(names, page, replaces) {
  const sent = (mark) => (mark ? { value: mark.value, ...(mark.page === page && { start: mark.start, end: mark.end }) } : null);
  const examples = draft.examples.map((example) => names.map((name) => sent(example.find((mark) => mark.name === name))));
  return JSON.stringify({ columns: names, examples, replaces });
}

const button = (className, properties) => Object.assign(document.createElement("button"), { type: "button", className, ...properties });

export function listExamples(list, columns) {
  const items = draft.examples.map((example, number) => {
    const item = document.createElement("li");
    const title = button("link", { textContent: `Example ${number + 1}`, ariaPressed: String(number === draft.current), onclick: () => goToExample(number) });
    const values = document.createElement("div");
    for (const { name, colour } of columns) {
      const mark = example.find((own) => own.name === name);
      if (!mark) continue;
      const chip = button(`chip ${colour}`, { ariaLabel: `Remove ${mark.name}: ${mark.value}`, title: mark.name, onclick: () => removeMark(mark) });
      chip.append(Object.assign(document.createElement("bdi"), { textContent: mark.value }));
      values.append(chip);
    }
    const remove = button("remove", { textContent: "×", ariaLabel: `Remove example ${number + 1}`, hidden: !example.length, onclick: () => removeExample(number) });
    item.append(title, values, remove);
    return item;
  });
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...items);
  if (hadFocus) items[draft.current].firstChild.focus();
}
