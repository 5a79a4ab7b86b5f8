// Reading a form's fields, and errors beside the fields that they are about.

import { all, one } from "./dom.js";

export const lines = (text) => text.split("\n").filter((line) => line.trim());

/** A blank number is null, and one that is none is refused. */
function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.type !== "number") return "lines" in input.dataset ? lines(input.value) : input.value;
  if (input.validity.badInput) throw Object.assign(new Error("Enter a number."), { details: { field: input.name } });
  return input.value ? input.valueAsNumber : null;
}

export const valuesOf = (inputs) => Object.fromEntries(inputs.map((input) => [input.name, valueOf(input)]));

export function clearError(name) {
  one(`#error-${name}`).textContent = "";
  document.getElementById(name)?.removeAttribute("aria-invalid");
}

/** The file's own errors stay until another file is chosen. */
export function clearErrors(form) {
  for (const slot of all(".error:not(#error-upload)", form)) slot.textContent = "";
  for (const input of all("[aria-invalid]:not(#upload)", form)) input.removeAttribute("aria-invalid");
}

/** The box that holds the mistake. One that shares its setting with others holds it only if it is named. */
export function culprit(form, { message, details }) {
  const input = all("input, select, textarea", form).find(({ id }) => id === details?.field);
  const isNamed = () => input.value.split(/[\s,;]+/).some((name) => name && message.includes(name));
  return input && (!("shares" in input.dataset) || isNamed()) ? input : null;
}

/** For an error that is shown away from its field. */
export function withLabel(error, form) {
  const label = culprit(form, error)?.labels?.[0]?.firstChild.textContent.trim();
  return label ? `${label}: ${error.message}` : error.message;
}

/** An error about no visible field goes beside the form's button. */
export function showError(form, error, { focus = false } = {}) {
  const own = all(".error", form).find((slot) => slot.id === `error-${error.details?.field}` && !slot.closest("[hidden]"));
  const slot = own ?? one("[data-fallback]", form);
  const input = own && culprit(form, error);
  slot.textContent = own ? error.message : withLabel(error, form);
  slot.closest("details")?.setAttribute("open", "");
  input?.setAttribute("aria-invalid", "true");
  input?.setAttribute("aria-describedby", slot.id);
  if (focus) {
    input?.focus({ preventScroll: true });
    slot.scrollIntoView({ block: "center" });
  }
}
