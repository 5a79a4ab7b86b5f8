// A case file: reading it, mapping its columns and saving its cases.

import { ApiError, call } from "./api.js";
import { all, busy, element, on, one, plural, toast } from "./dom.js";
import { clearError, showError } from "./fields.js";
import { refresh } from "./live.js";

export let uploadId = "";
let latest = 0;

async function send(file, mapping) {
  const limit = Number(one("#upload").dataset.limit);
  if (file.size > limit) {
    throw new ApiError({ error: `That is over the limit of ${limit / 2 ** 20} MB. Split the file.` });
  }
  const body = new FormData();
  body.append("file", file);
  for (const select of mapping) body.append("column", `${select.dataset.column}=${select.value}`);
  return call("POST", "/api/uploads", body);
}

async function read(mapping) {
  const [file] = one("#upload").files;
  const ticket = ++latest;
  uploadId = "";
  clearError("upload");
  one("#keeping").hidden = true;
  one("#reading").replaceChildren(file ? "Reading…" : "");
  if (!file) return;
  const result = await send(file, mapping).catch((error) => error.details);
  if (ticket !== latest) return;
  one("#reading").replaceChildren(...(result.error ? [] : describe(result)));
  if (result.error) showError({ error: result.error, field: "upload" });
  if (result.columns) one("#mapping").open = true;
  if (!mapping.length) offerColumns(result.columns ?? [...Object.keys(result.used ?? {}), ...(result.ignored ?? [])]);
  uploadId = result.id ?? "";
  one("#keeping").hidden = !uploadId;
  one("#start").dispatchEvent(new Event("input", { bubbles: true }));
}

function describe({ count, format, layout, types, used, ignored, warnings, sample }) {
  const kinds = Object.entries(types).map(([type, cases]) => `${cases.toLocaleString("en")} ${type.replace("_", " ")}`);
  const columns = Object.entries(used).map(([column, field]) => (field && field !== column ? `${column} as ${field}` : column));
  return [
    element("p", "", element("b", "", plural(count, "case")), ` from ${format}, in the ${layout} layout: ${kinds.join(", ")}.`),
    element("p", "hint wrap", `Read: ${columns.join(", ")}.`, ignored.length ? ` Ignored: ${ignored.join(", ")}.` : ""),
    ...warnings.map((text) => element("p", "notice warning", text)),
    ...sample.map((shown) => element("p", "said clip", element("bdi", "", (shown.prompt || shown.objective).slice(0, 300)))),
  ];
}

function offerColumns(columns) {
  one("#mapping").hidden = !columns.length;
  for (const select of all("[data-column]")) {
    select.replaceChildren(new Option("Automatic", ""), ...columns.map((column) => new Option(column, column)));
  }
}

on("change", "#upload", () => read([]));
on("change", "[data-column]", () => read(all("[data-column]").filter((select) => select.value)));

on("click", "#save", async (button) => {
  clearError("name");
  try {
    const saved = await busy(button, () => call("POST", "/api/saved", { name: one("#name").value, upload: uploadId }));
    await refresh();
    toast(`Saved ${plural(saved.count, "case")} as ${saved.name}.`);
  } catch (error) {
    showError(error.details, { focus: true });
  }
});
