// Errors beside the fields that they are about.

import { all, one } from "./dom.js";

export function clearError(name) {
  one(`#error-${name}`).textContent = "";
  document.getElementById(name)?.removeAttribute("aria-invalid");
}

/** The file's own errors stay until another file is chosen. */
export function clearErrors(form) {
  for (const slot of all(".error:not(#error-upload)", form)) clearError(slot.id.slice("error-".length));
}

/** The server names a setting, and the page names it by its label. */
export function withLabel({ message, details }, form) {
  const label = form.elements[details?.field]?.labels?.[0]?.firstChild.textContent.trim();
  return label ? message.replace(`${details.field}: `, `${label}: `) : message;
}

/** An error about no visible field goes beside the form's button. */
export function showError(form, error, { focus = false } = {}) {
  const field = error.details?.field;
  const own = document.getElementById(`error-${field}`);
  const slot = form.contains(own) && !own.closest("[hidden]") ? own : one("[data-fallback]", form);
  const input = slot === own ? document.getElementById(field) : null;
  slot.textContent = slot === own ? error.message.replace(`${field}: `, "") : withLabel(error, form);
  slot.closest("details")?.setAttribute("open", "");
  input?.setAttribute("aria-invalid", "true");
  input?.setAttribute("aria-describedby", slot.id);
  if (focus) {
    input?.focus({ preventScroll: true });
    slot.scrollIntoView({ block: "center" });
  }
}
