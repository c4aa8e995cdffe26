// The Rules tab: the form shows what the chosen rule needs, and the editor points at a mistake.

const form = document.querySelector("#new-rule");

function showArguments() {
  const asked = [...form.querySelectorAll("option:checked")].flatMap((option) => option.dataset.asks?.split(" ") ?? []);
  for (const part of form.querySelectorAll("[data-argument]")) part.hidden = !asked.includes(part.dataset.argument);
}

form.addEventListener("change", showArguments);
showArguments();

document.addEventListener("acted", () => (form.querySelector("[data-problem]").hidden = true));

document.addEventListener("refused", ({ detail: { line, column } }) => {
  const box = document.querySelector("#rules-text");
  const lines = box.value.split("\n");
  if (!line || line > lines.length) return;
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  // Columns count code points.
  const before = [...lines[line - 1]].slice(0, column - 1).join("");
  box.focus();
  box.setSelectionRange(start + before.length, start + lines[line - 1].length);
});
