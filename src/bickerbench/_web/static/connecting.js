// Connecting an application from a pasted request.

import { call } from "./api.js";
import { element, leaving, on, one } from "./dom.js";
import { clearErrors, showError } from "./fields.js";

let choices = [];

function ask({ error, answers }) {
  const option = (answer, place) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "choice", value: place, checked: !place });
    return element("label", "check", radio, element("span", "wrap", answer));
  };
  one("#doubt").replaceChildren(element("legend", "", error), ...answers.map(option));
  one("#doubt").hidden = false;
}

function forget() {
  one("#doubt").replaceChildren();
  one("#doubt").hidden = true;
}

on("input", "#request", () => {
  choices = [];
  forget();
});

on("submit", "#connect", async (form, event) => {
  event.preventDefault();
  clearErrors(form);
  const chosen = one("[name=choice]:checked", form);
  if (chosen) choices.push(Number(chosen.value));
  forget();
  const again = "again" in form.label.dataset;
  try {
    await leaving(event.submitter, async () => {
      history.replaceState(null, "", location.pathname); // or the same page would not be loaded again
      const { id } = await call("POST", "/api/applications", { label: form.label.value, request: form.request.value, choices, again });
      form.request.value = "";
      return `/applications/${id}/connection`;
    });
  } catch (error) {
    if (error.details?.answers) ask(error.details);
    else showError(form, error, { focus: true });
  }
});
