// What was typed in a form, kept in this tab for Back and for a reload.

import { all, on } from "./dom.js";

const KEY = `draft ${location.pathname}${location.search}`;
const returned = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);
const draft = (returned && JSON.parse(sessionStorage.getItem(KEY))) || {};

const isTick = (input) => ["checkbox", "radio"].includes(input.type);
const keyOf = (input) => (input.type === "checkbox" ? `${input.name} ${input.value}` : input.name);

export const kept = (name) => draft[`kept ${name}`];

export function keep(name, value) {
  draft[`kept ${name}`] = value;
  store();
}

function store() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {} // it is full, or switched off
}

export const wasEdited = (input) => keyOf(input) in draft;

/** Fill in what was typed before, also in parts that load later, and keep what is typed from now on. */
export function keepDraft(form) {
  function restore() {
    for (const input of all("[name]", form).filter(wasEdited)) {
      const value = draft[keyOf(input)];
      if (isTick(input)) input.checked = input.type === "radio" ? value === input.value : value;
      else input.value = value;
      if (!isTick(input) || input.checked) input.closest("details")?.setAttribute("open", "");
    }
  }
  on("input", `#${form.id} [name]`, (input) => {
    draft[keyOf(input)] = input.type === "checkbox" ? input.checked : input.value;
    store();
  });
  document.addEventListener("refreshed", restore);
  store();
  restore();
}
