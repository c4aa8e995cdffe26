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
});

// The fieldset itself is not disabled, since a part whose markup has changed is renewed, box and all.
document.addEventListener("formdata", ({ target, formData }) => {
  for (const box of target.querySelectorAll("[data-enables]:not(:checked)")) {
    for (const { name } of document.getElementById(box.dataset.enables).elements) formData.delete(name);
  }
}, true);

// Back then leads to what was found.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (detail.successful && "setsAddress" in target.dataset) history.replaceState(null, "", detail.xhr.responseURL);
});

// A form's error may be far from the field that sent it, or from the top of the page that answered.
const ERROR = "main .cause[role=alert]:not([hidden])";
const reveal = (error) => error?.scrollIntoView({ block: "nearest" });
reveal(document.querySelector(ERROR));
document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (detail.requestConfig?.verb === "post") reveal(target.querySelector(ERROR));
});
new MutationObserver((changes) => reveal(changes.findLast(({ target }) => target.matches(ERROR))?.target)).observe(
  document.body,
  { subtree: true, childList: true, attributeFilter: ["hidden"] },
);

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
  button.querySelector("span").textContent = (await copySelected(box)) ? "Copied" : "Selected: now copy it";
});

/** A server without TLS gets no clipboard API, and a browser may refuse its use. */
async function copySelected(box) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}
