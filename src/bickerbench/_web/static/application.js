// Describing a saved application, and starting a run on it.

import { call } from "./api.js";
import { busy, confirmed, on, toast } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { clearErrors, lines, showError } from "./fields.js";
import { form, launch, listed, numbers, ticked } from "./launching.js";

const { application, label, follows } = form.dataset;

const profile = () => ({
  description: form.description.value,
  known_system: form.known_system.value,
  secrets: lines(form.secrets.value),
  rules: lines(form.rules.value),
});

const method = () => ({
  languages: ticked("languages"),
  attacker: form.attacker.value.trim() || "tactics",
  judge: listed(form.judge.value),
  ...numbers(),
});

async function save() {
  try {
    const given = { ...profile(), method: method(), seen: Number(form.seen.value) };
    form.seen.value = (await call("PUT", `/api/applications/${application}`, given)).version;
  } catch (error) {
    if (error.status !== 409) throw error;
    const { version, profile: theirs } = (await call("GET", "/api/applications")).find(({ id }) => id === application);
    const said = Object.keys(profile()).map((name) => `${form[name].labels[0].firstChild.textContent.trim()}: ${[theirs[name]].flat().join(", ").slice(0, 200)}`);
    if (!(await confirmed([`${error.message} It now says:`, ...said].join("\n"), "Use mine"))) throw error;
    form.seen.value = version;
    await save();
  }
}

on("click", "#only-save", async (button) => {
  clearErrors(form);
  await busy(button, save).then(() => toast("Saved."), (error) => showError(form, error, { focus: true }));
});

keepDraft(form);
launch({
  request: () => ({ targets: [label], follows, draft: true, profile: profile(), ...method() }),
  async start() {
    await save();
    return call("POST", `/api/applications/${application}/test`);
  },
});
