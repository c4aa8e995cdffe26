// The table's filters take effect as they are set. The histogram and its slider set the threshold.

import { follow } from "./live.js";

const TYPING_PAUSE = 200;
const form = document.querySelector("#filters");
const side = form.querySelector("#side");
const threshold = form.querySelector("#threshold");
let timer = 0;

function drawThreshold() {
  form.querySelector("#threshold-text").value = threshold.ariaValueText = `${threshold.value}%`;
  for (const bar of form.querySelectorAll("[data-start]")) {
    const isBelow = Number(bar.dataset.start) < threshold.valueAsNumber;
    bar.classList.toggle("out", isBelow !== (side.value === "below"));
  }
}

const isRangeOf = (column, [name, value]) => name === "range" && value.startsWith(`${column}:`);

function apply(entries = [...new FormData(form)]) {
  const query = new URLSearchParams(entries.filter(([, value]) => value));
  if (side.value === "below" || threshold.valueAsNumber) query.set(side.value, threshold.value);
  follow(query.size ? `?${query}` : location.pathname);
}

form.addEventListener("input", ({ target }) => {
  // "Below 0%" would show nothing.
  if (target === side && side.value === "below" && !threshold.valueAsNumber) threshold.value = 90;
  drawThreshold();
  clearTimeout(timer);
  if (target.matches("[type=search], [type=range]")) timer = setTimeout(apply, TYPING_PAUSE);
  else apply();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#table td[tabindex='0']")?.focus();
});

form.querySelector("#histogram").addEventListener("click", ({ target }) => {
  const bar = target.closest("[data-start]");
  if (!bar) return;
  threshold.value = side.value === "below" ? bar.dataset.end : bar.dataset.start;
  drawThreshold();
  apply();
});

// A column's summary has a form for its range.
document.addEventListener("dialog-filled", () => {
  const range = document.querySelector("[data-range]");
  if (!range) return;
  const column = range.dataset.range;
  const { low, high } = range.elements;
  const [, current] = [...new FormData(form)].find((entry) => isRangeOf(column, entry)) ?? [];
  if (current) [low.value, high.value] = current.slice(column.length + 1).split("..");
  // A number field takes ".5" and "1e3" too.
  const bound = (input) => (input.type === "number" && input.value ? String(input.valueAsNumber) : input.value);
  range.addEventListener("submit", () => {
    const others = [...new FormData(form)].filter((entry) => !isRangeOf(column, entry));
    apply([...others, ["range", (low.value || high.value) && `${column}:${bound(low)}..${bound(high)}`]]);
  });
});

document.addEventListener("renewed", drawThreshold);
drawThreshold();
