// Small behaviours that any page's markup can ask for.

const openMenus = () => document.querySelectorAll(".menu[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = menu.contains(event.target);
  event.target.closest("[data-close]")?.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("change", ({ target }) => {
  if ("submits" in target.dataset) target.form.requestSubmit();
  if (target.dataset.enables) document.getElementById(target.dataset.enables).disabled = !target.checked;
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.checks) document.getElementById(target.dataset.checks).checked = true;
});

// A copied page comes as markup too, from which its lists are far easier to find than from its text.
document.addEventListener("paste", (event) => {
  if (!event.target.matches?.("[data-takes-html]")) return;
  const markup = event.clipboardData.getData("text/html");
  const isSourceCode = /<(html|body|div|li|tr|p)[\s>]/i.test(event.clipboardData.getData("text/plain"));
  if (isSourceCode || !/<(li|tr|dd|p|h\d|article)[\s>]/i.test(markup)) return;
  event.preventDefault();
  const box = event.target;
  // Browsers write every computed style into the copy, which can make it ten times as large.
  box.setRangeText(markup.replace(/(<\w[^<>]*?) style="[^"]*"/g, "$1"), box.selectionStart, box.selectionEnd, "end");
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copies]");
  if (!button) return;
  const box = document.getElementById(button.dataset.copies);
  box.select();
  await navigator.clipboard.writeText(box.value);
  button.querySelector("span").textContent = "Copied";
});
