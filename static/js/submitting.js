// Every form is sent once, and with the browser's present CSRF token.

const TOKEN_COOKIE = /(?:^|; )webextract_csrf=([^;]+)/;
// A page is not told when the user stops its navigation, or when the answer is a file.
export const LONGEST_WAIT = 10_000;

/** Signing in changes it, so the one in a page that was open before is void. Other sites cannot read it. */
export const csrfToken = () => document.cookie.match(TOKEN_COOKIE)?.[1] ?? "";

function renewTokens() {
  for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = csrfToken() || input.value;
}

/** By form, when it was sent, until it is answered or changed. */
let sentAt = new WeakMap();

// These capture, so as to come before whatever sends the form.
addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (event.timeStamp - sentAt.get(form) < LONGEST_WAIT) {
    event.preventDefault();
    return event.stopImmediatePropagation();
  }
  sentAt.set(form, event.timeStamp);
  renewTokens();
  // A script that has stopped it, or sends it by itself, knows when it may be sent again.
  setTimeout(() => event.defaultPrevented && !form.matches(".htmx-request") && sentAt.delete(form));
}, true);

addEventListener("change", ({ target }) => {
  sentAt.delete(target.form);
  renewTokens();
}, true);

// After a quick answer, the second half of a double click would land on the button that has taken the first one's place.
addEventListener("click", (event) => {
  const button = event.target.closest("button, input");
  if (event.detail > 1 && button?.type === "submit" && button.form) event.preventDefault();
}, true);

// A button may send its form's fields by itself.
addEventListener("htmx:configRequest", ({ detail: { parameters } }) => {
  if (parameters.csrfmiddlewaretoken) parameters.csrfmiddlewaretoken = csrfToken() || parameters.csrfmiddlewaretoken;
});
addEventListener("htmx:afterRequest", ({ detail: { requestConfig, xhr } }) => {
  if (!xhr.getResponseHeader("HX-Redirect")) sentAt.delete(requestConfig.elt);
});
addEventListener("pageshow", () => (sentAt = new WeakMap()));
