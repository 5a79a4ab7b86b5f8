// Errors beside the fields that they are about.

import { all, one } from "./dom.js";

export function clearError(name) {
  one(`#error-${name}`).textContent = "";
  document.getElementById(name)?.removeAttribute("aria-invalid");
}

/** The file's own errors stay until another file is chosen. */
export function clearErrors() {
  for (const slot of all("#start .error:not(#error-upload)")) clearError(slot.id.slice("error-".length));
}

/** An error about no visible field goes beside the button. */
export function showError({ error, field }, { focus = false } = {}) {
  const own = document.getElementById(`error-${field}`);
  const slot = own && !own.closest("[hidden]") ? own : one("#error-run");
  const input = slot === own ? document.getElementById(field) : null;
  slot.textContent = error.replace(`${field}: `, "");
  slot.closest("details")?.setAttribute("open", "");
  input?.setAttribute("aria-invalid", "true");
  input?.setAttribute("aria-describedby", slot.id);
  if (focus) {
    input?.focus({ preventScroll: true });
    slot.scrollIntoView({ block: "center" });
  }
}
