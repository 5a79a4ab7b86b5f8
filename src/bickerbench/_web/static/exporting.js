// Choosing runs in History, deleting them, and the export dialog.

import { call, send } from "./api.js";
import { all, busy, confirmed, element, on, one, plural, toast } from "./dom.js";
import { refresh } from "./live.js";

const selected = () => all("input[name=selected]:checked").map((box) => box.value);

function showSelection() {
  for (const button of all("[data-needs-selection]")) button.disabled = !selected().length;
}

on("change", "#select-all", (master) => {
  for (const box of all("input[name=selected]")) box.checked = master.checked;
  showSelection();
});
on("change", "input[name=selected]", showSelection);
document.addEventListener("refreshed", showSelection);
showSelection();

on("click", "#compare-selected", () => {
  const [newer, older, ...more] = selected();
  if (!older || more.length) toast("Select two runs to compare.");
  else location.assign(`/runs/${newer}/compare?other=${older}`);
});

on("click", "#delete-selected", async () => {
  const runs = selected();
  const question = `Delete ${plural(runs.length, "run")}, with every round, call and review? This cannot be undone.`;
  if (!(await confirmed(question, "Delete"))) return;
  const refusals = [];
  for (const run of runs) {
    await call("DELETE", `/api/runs/${run}`).catch((error) => error.status === 404 || refusals.push(`Kept ${run}: ${error.message}`));
  }
  toast([`Deleted ${plural(runs.length - refusals.length, "run")}.`, ...refusals].join(" "));
  await refresh();
});

let exported = [];
const filters = () => [...new URLSearchParams(location.search)].filter(([name, value]) => value && ["search", "status"].includes(name));

on("click", "[data-export]", (button) => {
  const scope = button.dataset.export;
  exported = { all: [], selected: selected() }[scope] ?? [scope];
  one("#export-title").textContent = `Export ${exported.length ? plural(exported.length, "run") : filters().length ? "the runs that match" : "all runs"}`;
  one("#export .error").textContent = "";
  one("#export").showModal();
});

// Only a report has a length, and what is disabled is not sent.
on("change", "#export [name=format]", (format) => {
  one("#length").disabled = !["pdf", "html"].includes(format.value);
});

on("submit", "#export form", async (form, event) => {
  event.preventDefault();
  const query = new URLSearchParams(new FormData(form));
  if (query.has("length")) query.set(query.has("breaches_only") ? "full" : query.get("length"), "true");
  query.delete("length");
  for (const run of exported) query.append("run", run);
  for (const pair of exported.length ? [] : filters()) query.append(...pair);
  try {
    await busy(event.submitter, () => download(`/api/export?${query}`));
    one("#export").close();
  } catch (error) {
    one(".error", form).textContent = error.message;
  }
});

// Fetched, not followed as a link, so that a refusal or a warning can be shown on the page.
async function download(url) {
  const response = await send("GET", url);
  const link = element("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").match(/filename="(.+)"/)[1];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  const warnings = JSON.parse(response.headers.get("BickerBench-Warnings"));
  if (warnings.length) toast(warnings.join(" "));
}
