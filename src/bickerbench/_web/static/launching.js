// A form that starts a run, and its running estimate.

import { ApiError, call } from "./api.js";
import { all, element, leaving, on, one } from "./dom.js";
import { clearErrors, culprit, showError, valuesOf, withLabel } from "./fields.js";

export const form = one("#start");
export const ticked = (name) => all(`[name=${name}]:checked:enabled`, form).map((box) => box.value);
// A label may hold a space, so a space parts two names only before a provider.
export const listed = (text) => text.split(/[,;]|\s(?=[\w-]+:\S)/).map((name) => name.trim()).filter(Boolean);

export function refuse(field, error) {
  throw new ApiError({ field, error });
}

export const numbers = () => valuesOf(all("[type=number]", form));

function describe({ estimate, time, cost, destinations, notices, terms, explores }) {
  const count = (value) => value.toLocaleString("en", { notation: value >= 1e6 ? "compact" : "standard" });
  const figures = {
    ...(explores ? {} : { Cases: count(estimate.cases), Rounds: count(estimate.rounds) }),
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

/** `request` gives the run's settings. `arrange` follows each change, and `start` gives the new run. */
export function launch({ request, arrange = () => {}, start }) {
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
    clearErrors(form);
    // A field that is merely not filled in yet is not marked until the button is pressed.
    if (fault && culprit(form, fault)?.value) showError(form, fault);
    one("#preview").replaceChildren(...(shown ?? [element("p", "muted wrap", withLabel(fault, form))]));
  }

  function changed() {
    arrange();
    clearTimeout(timer);
    timer = setTimeout(preview, 250);
  }

  on("input", "#start", changed);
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
    clearErrors(form);
    one("#starting").textContent = "Getting the models ready. A local model is downloaded on its first use.";
    try {
      await leaving(one("#go"), async () => `/runs/${(await start()).run}`);
    } catch (error) {
      showError(form, error, { focus: true });
    } finally {
      one("#starting").textContent = "";
    }
  });

  arrange();
  preview();
}
