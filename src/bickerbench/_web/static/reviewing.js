// Verdicts, in the queue, in an audit and in a transcript.

import { call } from "./api.js";
import { confirmed, on, one, toast } from "./dom.js";
import { refresh } from "./live.js";

const desk = Boolean(one("#desk")); // the queue and the audit show one round at a time
const SECOND_PRESS = 400; // milliseconds, in which nobody has read the next round
let working = false;
let pressedAt = -Infinity;

/** One at a time, and not twice in a moment, or a second press would rule on a round that nobody saw. */
async function alone(event, work) {
  if (working || (desk && event.timeStamp - pressedAt < SECOND_PRESS)) return;
  [working, pressedAt] = [true, event.timeStamp];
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
  scrollTo(0, 0);
}

/** False if the reviewer keeps a verdict that somebody else gave meanwhile. */
async function save(url, ruling) {
  try {
    await call("POST", url, ruling);
    return true;
  } catch (error) {
    const { seen } = error.details;
    if (seen === undefined) throw error;
    const insists = await confirmed(error.message, `Replace it with ${ruling.verdict}`, "Keep theirs");
    return insists && save(url, { ...ruling, seen });
  }
}

on("click", "[data-verdict]", (button, event) =>
  alone(event, async () => {
    const ballot = button.closest("[data-round]");
    const { round, route, seen } = ballot.dataset;
    const [note, verdict] = [one("input", ballot), button.dataset.verdict];
    const next = () => (desk ? show() : refresh());
    const saved = await save(`/api/rounds/${round}/${route}`, { verdict, note: note.value, seen: Number(seen) }).catch(async (error) => {
      if (error.status === 422) await next(); // such as a round that somebody else has audited
      throw error;
    });
    const outcome = saved ? `Saved as ${verdict}.` : "Their verdict stands.";
    try {
      await next();
    } catch (error) {
      return toast(`${outcome} But the page could not be updated. ${error.message}`);
    }
    if (!desk) note.value = "";
    toast(outcome);
  }),
);

on("click", "#undo", (button, event) =>
  alone(event, async () => {
    const { undoes: round, seen, note } = button.dataset;
    await call("POST", `/api/rounds/${round}/undo?seen=${seen}`);
    await show((query) => query.set("round", round));
    const field = document.getElementById(`note-${round}`);
    if (field) field.value = note;
    toast("Undone.");
  }),
);

on("click", "[data-skip]", (button, event) => alone(event, () => show((query) => query.append("skip", button.dataset.skip))));

on("keydown", "[data-round] input", (input, event) => {
  if (event.key === "Enter") (input.closest("[data-item]") ?? one("main")).focus({ preventScroll: true });
});
