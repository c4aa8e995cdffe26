// The question about a matched source: a candidate fills its column, and shows whether the column holds it.

const cellsOf = (candidate) => [...candidate.form.querySelectorAll(`[name="cell-${candidate.dataset.column}"]`)];
const valuesOf = (candidate) => JSON.parse(candidate.dataset.values);

function showChosen() {
  for (const candidate of document.querySelectorAll(".candidate")) {
    const values = valuesOf(candidate);
    candidate.ariaPressed = cellsOf(candidate).every((cell, row) => cell.value === (values[row] ?? ""));
  }
}

document.addEventListener("click", ({ target }) => {
  const candidate = target.closest(".candidate");
  if (!candidate) return;
  cellsOf(candidate).forEach((cell, row) => (cell.value = valuesOf(candidate)[row] ?? ""));
  showChosen();
});

document.addEventListener("input", showChosen);
document.addEventListener("renewed", showChosen);
showChosen();
