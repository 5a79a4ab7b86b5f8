// What every page does.

import { call, fetchPage } from "./api.js";
import { all, busy, confirmed, localiseTimes, on, one } from "./dom.js";
import { follow, refresh } from "./live.js";
import "./exporting.js";
import "./keys.js";
import "./reviewing.js";

localiseTimes(document);
follow();

on("click", "#theme", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `bickerbench_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

on("click", "[data-opens]", (button) => document.getElementById(button.dataset.opens).showModal());
on("click", "[data-closes]", (button) => button.closest("dialog").close());
on("change", "form.filters select", (select) => select.form.requestSubmit());

on("toggle", "details[data-load]", async (details) => {
  if (!details.open || details.children.length > 1) return;
  const { body } = await fetchPage(details.dataset.load);
  localiseTimes(body);
  details.replaceChildren(one("summary", details), ...body.children);
  document.dispatchEvent(new Event("refreshed"));
});

/** Call `data-action`, such as "POST /api/runs/1/stop", then go to `data-then` or show the change. */
async function act(source, button, body) {
  const { action, confirm, then } = source.dataset;
  if (confirm && !(await confirmed(confirm, button.textContent.trim()))) return;
  const result = await busy(button, () => call(...action.split(" "), body));
  source.closest("dialog")?.close();
  if (then) location.assign(then.replace("{run}", result?.run));
  else await refresh();
}

on("click", "button[data-action]", (button) => act(button, button));

on("submit", "form[data-action]", async (form, event) => {
  event.preventDefault();
  const filled = all("input[type=number]", form).filter((input) => input.value);
  const body = Object.fromEntries(filled.map((input) => [input.name, input.valueAsNumber]));
  one(".error", form).textContent = "";
  await act(form, event.submitter, body).catch((error) => (one(".error", form).textContent = error.message));
});
