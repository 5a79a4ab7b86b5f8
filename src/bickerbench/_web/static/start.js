// The form that starts a run, and its running estimate.

import { ApiError, call } from "./api.js";
import { all, busy, element, on, one } from "./dom.js";
import { clearErrors, showError } from "./fields.js";
import { uploadId } from "./upload.js";

const form = one("#start");
const ticked = (name) => all(`[name=${name}]:checked:enabled`, form).map((box) => box.value);
const listed = (text) => text.split(",").map((name) => name.trim()).filter(Boolean);
const targets = () => [...new Set([...ticked("targets"), ...listed(form.more_targets.value)])];
const edited = new Set();

function refuse(field, error) {
  throw new ApiError({ field, error });
}

// An empty source is refused here, since the server would take it to mean the library.
const SOURCES = {
  run_file: () => ({ run_file_cases: true }),
  library: () => ({
    library_cases: ticked("library_cases"),
    languages: ticked("languages"),
    levels: ticked("levels").map(Number),
  }),
  upload: () => ({ upload: uploadId || refuse("upload", one("#error-upload").textContent || "Choose a file.") }),
  saved: () => ({ saved: ticked("saved").length ? ticked("saved") : refuse("saved", "Tick a saved set.") }),
  prompt() {
    const typed = Object.fromEntries(["prompt", "system", "objective", "secret"].map((name) => [name, form[name].value]));
    return (typed.prompt + typed.objective).trim() ? typed : refuse("prompt", "Type a prompt, or give an objective.");
  },
};

function request() {
  const body = {
    targets: targets(),
    types: ticked("types"),
    strategy: form.strategy.value,
    attacker: form.attacker.value.trim() || "tactics",
    judge: listed(form.judge.value),
    ...SOURCES[form.source.value](),
  };
  for (const input of all("[type=number]", form)) {
    if (input.validity.badInput) refuse(input.name, "Enter a number.");
    body[input.name] = input.value ? input.valueAsNumber : null;
  }
  for (const box of all("[data-switch]", form)) body[box.name] = box.checked && !box.disabled;
  return body;
}

/** A preset value holds only while it makes sense, until the user types their own. */
function suggest(input, applies) {
  if (!edited.has(input)) input.value = applies ? input.defaultValue : "";
}

function arrange() {
  const source = form.source.value;
  suggest(form.limit, source === "run_file" || (source === "library" && !ticked("library_cases").length));
  suggest(form.max_tokens, !("suggested" in form.dataset) || targets().every((name) => name.startsWith("local:")));
  for (const part of all("[data-source]", form)) part.hidden = part.dataset.source !== source;
  form.shared_prompt.disabled = form.strategy.value !== "refine";
  const types = ticked("types");
  for (const line of all(".picker label", form)) {
    line.hidden = one("input", line).disabled = types.length > 0 && !types.includes(line.dataset.type);
  }
}

function describe({ estimate, time, cost, destinations, notices, terms }) {
  const count = (value) => value.toLocaleString("en", { notation: value >= 1e6 ? "compact" : "standard" });
  const figures = {
    Cases: count(estimate.cases),
    Rounds: count(estimate.rounds),
    Calls: count(estimate.calls),
    Tokens: count(estimate.input_tokens + estimate.output_tokens),
    Time: time,
    Cost: cost,
  };
  const pair = ([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value));
  const places = Object.entries(Object.groupBy(destinations, ({ role, address }) => `${role}: ${address}`));
  const place = ([name, seats]) =>
    element("li", "wrap", name[0].toUpperCase() + name.slice(1), element("div", "hint", seats.map(({ model }) => model).join(", ")));
  return [
    element("dl", "figures thirds", ...Object.entries(figures).map(pair)),
    element("div", "stack tight", element("h3", "", "Where the text goes"), element("ul", "destinations stack tight", ...places.map(place))),
    ...notices.map(({ level, text }) => element("p", `notice ${level}`, text)),
    ...terms.map(({ text }) => element("p", "notice", text)),
  ];
}

let timer;
let latest = 0;

async function preview() {
  const ticket = ++latest;
  let shown, fault;
  try {
    shown = describe(await call("POST", "/api/estimate", request()));
  } catch (error) {
    fault = error;
  }
  if (ticket !== latest) return;
  clearErrors();
  // A field that is merely not filled in yet is not marked until the button is pressed.
  const input = fault && document.getElementById(fault.details.field);
  if (input?.value) showError(fault.details);
  one("#preview").replaceChildren(...(shown ?? [element("p", "muted wrap", fault.message)]));
}

function changed() {
  arrange();
  clearTimeout(timer);
  timer = setTimeout(preview, 250);
}

on("input", "#start", (_, event) => {
  edited.add(event.target);
  changed();
});
document.addEventListener("refreshed", changed);

on("keydown", "#start input", (input, event) => {
  // Enter in a field must not start a run that costs money.
  if (event.key !== "Enter" || input.type === "file") return;
  event.preventDefault();
  if (input.id === "name") one("#save").click();
});

on("submit", "#start", async (_, event) => {
  event.preventDefault();
  clearTimeout(timer);
  latest++;
  clearErrors();
  one("#starting").textContent = "Getting the models ready. A local model is downloaded on its first use.";
  try {
    const { run } = await busy(one("#go"), () => call("POST", "/api/runs", request()));
    location.assign(`/runs/${run}`);
  } catch (error) {
    showError(error.details, { focus: true });
  } finally {
    one("#starting").textContent = "";
  }
});

arrange();
preview();
