// What every page does.

import { call, fetchPage } from "./api.js";
import { all, busy, confirmed, leaving, localiseTimes, on, one, toast } from "./dom.js";
import { withLabel } from "./fields.js";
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
async function act(source, button, typed) {
  const { action, body: fixed, then, working, estimated } = source.dataset;
  const [method, url] = action.split(" ");
  const body = fixed || typed ? { ...JSON.parse(fixed ?? "{}"), ...typed } : undefined;
  const question = estimated === undefined ? source.dataset.confirm : (await busy(button, () => call(method, `${url}/estimate`, body))).text;
  if (question && !(await confirmed(question, button.textContent.trim()))) return;
  if (working) toast(working);
  if (then) return leaving(button, async () => then.replace("{run}", (await call(method, url, body))?.run));
  await busy(button, async () => {
    await call(method, url, body);
    source.closest("dialog")?.close();
    await refresh();
  });
}

on("click", "button[data-action]", (button) => act(button, button));
on("click", "[data-presses]", (button) => document.getElementById(button.dataset.presses).click());

on("submit", "form[data-action]", async (form, event) => {
  event.preventDefault();
  const filled = all("input[name]", form).filter((input) => input.value || input.type !== "number");
  const typed = Object.fromEntries(filled.map((input) => [input.name, input.type === "number" ? input.valueAsNumber : input.value]));
  one(".error", form).textContent = "";
  await act(form, event.submitter, typed).catch((error) => (one(".error", form).textContent = withLabel(error, form)));
});
