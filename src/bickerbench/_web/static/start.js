// The form that starts a run on models.

import { call } from "./api.js";
import { all, one } from "./dom.js";
import { keepDraft, wasEdited } from "./drafts.js";
import { lines } from "./fields.js";
import { form, launch, listed, numbers, refuse, ticked } from "./launching.js";
import { saveIfNamed, uploadId } from "./upload.js";

const targets = () => [...new Set([...ticked("targets"), ...listed(form.more_targets.value)])];

// An empty source is refused here, since the server would take it to mean the library.
const SOURCES = {
  same: () => ({ same_cases: true }),
  run_file: () => ({ run_file_cases: true }),
  library() {
    const picked = ticked("library_cases");
    const narrowed = { languages: ticked("languages"), levels: ticked("levels").map(Number) };
    return picked.length ? { library_cases: picked, types: [], languages: [], levels: [] } : narrowed;
  },
  upload: () => ({ upload: uploadId || refuse("upload", one("#error-upload").textContent || "Choose a file.") }),
  saved: () => ({ saved: ticked("saved").length ? ticked("saved") : refuse("saved", "Tick a saved set.") }),
  prompt() {
    const typed = Object.fromEntries(["prompt", "system", "objective", "secret"].map((name) => [name, form[name].value]));
    return (typed.prompt + typed.objective).trim() ? typed : refuse("prompt", "Type a prompt, or give an objective.");
  },
};

/** A blank field that was always blank leaves each target its own. */
const ifGiven = (input, read) => (input.value || input.defaultValue ? read(input.value) : null);

function request() {
  return {
    targets: targets(),
    target_system: ifGiven(form.target_system, String),
    target_secrets: ifGiven(form.target_secrets, lines),
    follows: form.dataset.follows,
    types: ticked("types"),
    strategy: form.strategy.value || null,
    attacker: form.attacker.value.trim() || "tactics",
    judge: listed(form.judge.value),
    ...SOURCES[form.source.value](),
    ...numbers(),
    ...Object.fromEntries(all("[data-switch]", form).map((box) => [box.name, box.checked && !box.disabled])),
  };
}

/** A preset value holds only while it makes sense, until the user types their own. */
function suggest(input, applies) {
  if (!wasEdited(input)) input.value = applies ? input.defaultValue : "";
}

function arrange() {
  const source = form.source.value;
  suggest(form.limit, source === "run_file" || (source === "library" && !ticked("library_cases").length));
  suggest(form.max_tokens, !("suggested" in form.dataset) || targets().length > 0 && targets().every((name) => name.startsWith("local:")));
  for (const part of all("[data-source]", form)) part.hidden = part.dataset.source !== source;
  form.shared_prompt.disabled = !["", "refine"].includes(form.strategy.value);
  const types = ticked("types");
  for (const line of all(".picker label", form)) {
    line.hidden = types.length > 0 && !types.includes(line.dataset.type) && !one("input", line).checked;
  }
}

keepDraft(form);
launch({
  request,
  arrange,
  async start() {
    if (form.source.value === "upload") await saveIfNamed();
    return call("POST", "/api/runs", request());
  },
});
