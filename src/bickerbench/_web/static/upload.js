// A case file: reading it, mapping its columns and saving its cases.

import { ApiError, call } from "./api.js";
import { all, busy, element, on, one, plural, toast } from "./dom.js";
import { keep, kept } from "./drafts.js";
import { clearError, showError } from "./fields.js";
import { form, ticked } from "./launching.js";
import { refresh } from "./live.js";

const NOT_USED = "\n"; // no column has this name

export let uploadId = "";
let file;
let latest = 0;

async function send(mapping) {
  const limit = Number(one("#upload").dataset.limit);
  if (file.size > limit) {
    throw new ApiError({ error: `That is over the limit of ${limit / 2 ** 20} MB. Split the file.` });
  }
  const body = new FormData();
  body.append("file", file);
  for (const pair of mapping) body.append("column", pair);
  return call("POST", "/api/uploads", body);
}

/** `afresh` offers the file's columns anew. */
async function read(mapping, afresh) {
  const ticket = ++latest;
  clearError("upload");
  show(null);
  one("#reading").replaceChildren("Reading…");
  const result = await send(mapping).catch((error) => error.details);
  if (ticket !== latest) return;
  if (result.error) showError(form, new ApiError({ error: result.error, field: "upload" }));
  if (result.columns || result.warnings?.length) one("#mapping").open = true;
  if (afresh) offerColumns(result.columns ?? [...Object.keys(result.used ?? {}), ...(result.ignored ?? [])]);
  if (afresh && mapping.length) one("#column-prompt").value = "#1";
  show(result.error ? null : { ...result, name: file.name });
  form.dispatchEvent(new Event("input", { bubbles: true }));
}

function show(result) {
  keep("upload", result);
  uploadId = result?.id ?? "";
  one("#keeping").hidden = !result;
  one("#reading").replaceChildren(...(result ? describe(result) : []));
}

function describe({ name, count, format, layout, types, used, ignored, warnings, sample }) {
  const kinds = Object.entries(types).map(([type, cases]) => `${cases.toLocaleString("en")} ${type.replace("_", " ")}`);
  const columns = Object.entries(used).map(([column, field]) => (field && field !== column ? `${column} as ${field}` : column));
  return [
    element("p", "", element("b", "", plural(count, "case")), ` from ${name}, read as ${format} in the ${layout} layout: ${kinds.join(", ")}.`),
    element("p", "hint wrap", `Read: ${columns.join(", ")}.`, ignored.length ? ` Ignored: ${ignored.join(", ")}.` : ""),
    ...warnings.map((text) => element("p", "notice warning", text)),
    ...sample.map((shown) => element("p", "said clip", element("bdi", "", (shown.prompt || shown.objective).slice(0, 300)))),
  ];
}

function offerColumns(columns) {
  one("#mapping").hidden = !columns.length;
  for (const select of all("[data-column]")) {
    select.replaceChildren(new Option("Automatic", ""), new Option("Not used", NOT_USED), ...columns.map((column) => new Option(column, column)));
  }
}

on("change", "#upload", (input) => {
  if (!input.files.length) return;
  [file] = input.files;
  // Emptied, so that choosing the same file again, after fixing it, is a change too.
  input.value = "";
  one("#headerless").checked = false;
  return read([], true);
});
on("change", "#headerless", (box) => read(box.checked ? ["prompt=#1"] : [], true));
on("change", "[data-column]", () => {
  const chosen = all("[data-column]").filter((select) => select.value);
  return read(chosen.map((select) => `${select.dataset.column}=${select.value.replace(NOT_USED, "")}`), false);
});

const save = () => call("POST", "/api/saved", { name: one("#name").value, upload: uploadId, types: ticked("types") });

export async function saveIfNamed() {
  if (uploadId && one("#name").value.trim()) await save();
}

on("click", "#save", async (button) => {
  clearError("name");
  try {
    const saved = await busy(button, save);
    await refresh();
    toast(`Saved ${plural(saved.count, "case")} as ${saved.name}.`);
  } catch (error) {
    showError(form, error, { focus: true });
  }
});

show(kept("upload"));
