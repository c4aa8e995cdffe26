// Requests in the background. One that fails is told to the user, since it would otherwise show nothing.

import { csrfToken } from "./submitting.js";

const toast = document.querySelector("#toast");

export function showProblem(message) {
  toast.textContent = message;
  toast.hidden = !message;
}

export const UNREACHABLE = "WebExtract does not answer. Check that it is still running; this page keeps what you typed.";

/** The sentence that one of the error pages gives. */
export function explanationIn(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  return page.querySelector("[data-explanation]")?.textContent ?? "The request was refused.";
}

/** The response, or null once the user has been told why there is none. */
export async function request(url, options) {
  const headers = { "X-CSRFToken": csrfToken(), "X-Requested-With": "fetch" };
  try {
    const response = await fetch(url, { ...options, headers: { ...options?.headers, ...headers } });
    if (response.ok) return response;
    showProblem(explanationIn(await response.text()));
  } catch {
    showProblem(UNREACHABLE);
  }
  return null;
}

toast.addEventListener("click", () => showProblem(""));
document.addEventListener("htmx:sendError", () => showProblem(UNREACHABLE));
document.addEventListener("htmx:responseError", (event) => showProblem(explanationIn(event.detail.xhr.responseText)));
document.addEventListener("htmx:afterRequest", ({ detail: { successful, requestConfig } }) => {
  if (successful && (toast.textContent === UNREACHABLE || requestConfig.verb === "post")) showProblem("");
});
