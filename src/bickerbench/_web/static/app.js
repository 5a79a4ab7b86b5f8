// What every page does.

import { call, fetchPage } from "./api.js";
import { all, busy, confirmed, leaving, localiseTimes, on, one, toast } from "./dom.js";
import { clearErrors, showError, valuesOf } from "./fields.js";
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

async function load(details) {
  if (!details.open || details.children.length > 1) return;
  const { body } = await fetchPage(details.dataset.load);
  if (details.children.length > 1) return;
  localiseTimes(body);
  details.append(...body.children);
  document.dispatchEvent(new Event("refreshed"));
}

on("toggle", "details[data-load]", load);
for (const details of all("details[data-load]")) load(details).catch((error) => toast(error.message));

/** Call `data-action`, such as "POST /api/runs/1/stop", then go to `data-then` or show the change. */
async function act(source, button, typed) {
  const { action, body: fixed, then, working, estimated, reloads } = source.dataset;
  const [method, url] = action.split(" ");
  const body = fixed || typed ? { ...JSON.parse(fixed ?? "{}"), ...typed } : undefined;
  const question = estimated === undefined ? source.dataset.confirm : (await busy(button, () => call(method, `${url}/estimate`, body))).text;
  if (question && !(await confirmed(question, button.textContent.trim()))) return;
  if (working) toast(working);
  if (then) return leaving(button, async () => then.replace("{run}", (await call(method, url, body))?.run));
  await busy(button, async () => {
    const answer = await call(method, url, body);
    if (reloads !== undefined) return location.reload();
    if (source.matches("form")) settle(source, answer);
    source.closest("dialog")?.close();
    await refresh();
  });
}

/** Show in a form that it was taken. */
function settle(form, answer) {
  if ("resets" in form.dataset) form.reset();
  if (form.dataset.saved) toast(form.dataset.saved);
  if (form.elements.seen) form.elements.seen.value = answer.version;
  one("output", form)?.replaceChildren(answer.text);
}

on("click", "button[data-action]", (button) => act(button, button));
on("click", "[data-presses]", (button) => document.getElementById(button.dataset.presses).click());

on("submit", "form[data-action]", async (form, event) => {
  event.preventDefault();
  clearErrors(form);
  one("output", form)?.replaceChildren();
  try {
    await act(form, event.submitter, valuesOf(all(":is(input, select, textarea)[name]", form)));
    const next = document.getElementById(event.submitter.dataset.next);
    if (next) await act(next, next);
  } catch (error) {
    showError(form, error, { focus: true });
  }
});
