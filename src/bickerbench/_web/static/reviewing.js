// Verdicts, in the queue, in an audit and in a transcript.

import { call } from "./api.js";
import { on, one, toast } from "./dom.js";
import { refresh } from "./live.js";

const desk = Boolean(one("#desk")); // the queue and the audit show one round at a time
const given = [];
let working = false;

/** One at a time, or a quick second key would rule on the round that is just leaving. */
async function alone(work) {
  if (working) return;
  working = true;
  try {
    await work();
  } finally {
    working = false;
  }
}

async function show(change) {
  const url = new URL(location.href);
  url.searchParams.delete("round");
  change?.(url.searchParams);
  await refresh(url);
  history.replaceState(null, "", url);
  one("#undo").disabled = !given.length;
  scrollTo(0, 0);
}

on("click", "[data-verdict]", (button) =>
  alone(async () => {
    const ballot = button.closest("[data-round]");
    const { round, route } = ballot.dataset;
    const note = one("input", ballot);
    try {
      await call("POST", `/api/rounds/${round}/${route}`, { verdict: button.dataset.verdict, note: note.value });
      note.value = "";
      given.push(round);
    } finally {
      await (desk ? show() : refresh()); // after a refusal too: someone else may have ruled meanwhile
    }
    toast(`Saved as ${button.dataset.verdict}.`);
  }),
);

on("click", "#undo", () =>
  alone(async () => {
    const round = given.at(-1);
    await call("POST", `/api/rounds/${round}/undo`);
    given.pop();
    await show((query) => query.set("round", round));
    toast("Undone.");
  }),
);

on("click", "[data-skip]", (button) => alone(() => show((query) => query.append("skip", button.dataset.skip))));

on("keydown", "[data-round] input", (input, event) => {
  if (event.key === "Enter") (input.closest("[data-item]") ?? one("main")).focus({ preventScroll: true });
});
