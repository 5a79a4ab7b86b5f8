// The keyboard. An element with `data-key` is pressed by that key, and J and K walk the `data-item`s.

import { all, one } from "./dom.js";

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

function walk(step) {
  const items = all("[data-item]");
  const at = items.findIndex((item) => item.contains(document.activeElement));
  const next = items[at < 0 ? 0 : at + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.matches("article") ? "start" : "nearest" });
}

function press(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  // A verdict key in a transcript belongs to the round that has the focus, and to no other.
  const item = document.activeElement.closest("[data-item]");
  const target = (item && one(selector, item)) ?? all(selector).find((found) => !found.closest("[data-item]"));
  if (!target) return false;
  if (target.matches(TYPING)) {
    target.closest("details")?.setAttribute("open", "");
    target.focus();
  } else target.click();
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]")) return;
  if (event.target.matches(TYPING)) {
    if (event.key === "Escape") (event.target.closest("[data-item]") ?? one("main")).focus({ preventScroll: true });
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") walk(key === "j" ? 1 : -1);
  // A key that is held down must not rule on round after round.
  else if (!event.repeat && press(key)) event.preventDefault();
});
