// Opens and closes the panel beside the table. htmx fills it.

const panel = document.querySelector("#evidence");
let selected = null;

function select(cell) {
  selected?.removeAttribute("aria-current");
  cell?.setAttribute("aria-current", "true");
  selected = cell;
  panel.hidden = !cell;
}

function close() {
  selected?.focus();
  select(null);
}

if (panel) {
  panel.addEventListener("htmx:afterSwap", (event) => select(event.detail.requestConfig.elt));
  panel.querySelector(".close").addEventListener("click", close);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
  });
}
