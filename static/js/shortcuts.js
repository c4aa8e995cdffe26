// Single keys, which are left alone while the user types or a dialog is open.

/** A viewer has no buttons that change the project, and so no keys for them. */
export const mayEdit = !document.body.classList.contains("only-views");

/** The key's name in lower case, or "" where it is no shortcut. Ctrl+Z counts as U. */
export function shortcutOf(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=range])");
  if (isTyping || event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return "";
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? "u" : "";
  // A key that is held down must not correct one row after another.
  return event.repeat && key.length === 1 ? "" : key;
}
