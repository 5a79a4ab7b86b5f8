// Editing an application's users and rules, and showing what a rule would flag as it is built.

import { fetchPage } from "./api.js";
import { all, element, on, one } from "./dom.js";
import { clearErrors } from "./fields.js";

const builder = one("#builder");
const { tool, kind, argument, value } = builder.elements;
let timer;
let latest = 0;

/** Show the fields that this kind of rule takes, and offer the names that fit them. */
function arrange() {
  const { asks, list, argument: takesOne } = kind.selectedOptions[0].dataset;
  argument.closest(".field").hidden = takesOne === undefined;
  value.closest(".field").hidden = !asks;
  value.labels[0].firstChild.textContent = asks;
  value.setAttribute("list", list);
  argument.setAttribute("list", all("datalist[data-tool]").find(({ dataset }) => dataset.tool === tool.value.trim())?.id ?? "");
}

async function preview() {
  const ticket = ++latest;
  const isFilled = [argument, value].every((input) => input.closest(".field").hidden || input.value.trim());
  let shown = [];
  if (isFilled && (tool.value.trim() || kind.value === "expression")) {
    const page = fetchPage(`${builder.dataset.preview}?${new URLSearchParams(new FormData(builder))}`);
    shown = await page.then(({ body }) => [...body.children], (error) => [element("p", "notice warning", error.message)]);
  }
  if (ticket === latest) one("#flagged").replaceChildren(...shown);
}

function changed() {
  arrange();
  clearTimeout(timer);
  timer = setTimeout(preview, 200);
}

on("input", "#builder", changed);
on("reset", "#builder", () => setTimeout(changed)); // the fields are emptied after the event
document.addEventListener("refreshed", changed);

on("click", "[data-fills]", (button) => {
  const form = document.getElementById(button.dataset.fills);
  form.reset();
  clearErrors(form);
  for (const [name, given] of Object.entries(JSON.parse(button.dataset.values))) form.elements[name].value = given;
  one("input:not([hidden])", form).focus();
});

arrange();
