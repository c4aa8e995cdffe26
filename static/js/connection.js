// Tells the user when a request in the background fails, which would otherwise show nothing.

const toast = document.querySelector("#toast");

export function showProblem(message) {
  toast.textContent = message;
  toast.hidden = false;
}

export const UNREACHABLE = "WebExtract does not answer. Check that it is still running; this page keeps what you typed.";

/** The sentence that one of the error pages gives. */
export function explanationIn(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  return page.querySelector("[data-explanation]")?.textContent ?? "The request was refused.";
}

document.addEventListener("htmx:sendError", () => showProblem(UNREACHABLE));
document.addEventListener("htmx:responseError", (event) => showProblem(explanationIn(event.detail.xhr.responseText)));
document.addEventListener("htmx:afterRequest", (event) => {
  if (event.detail.successful) toast.hidden = true;
});
