// Describing a saved application, and starting a run on it.

import { call } from "./api.js";
import { confirmed } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { form, launch, lines, listed, numbers, ticked } from "./launching.js";

const { application, label, follows } = form.dataset;

const request = () => ({
  targets: [label],
  follows,
  draft: true,
  attacker: "tactics",
  languages: ticked("languages"),
  judge: listed(form.judge.value),
  profile: profile(),
  ...numbers(),
});

const profile = () => ({
  description: form.description.value,
  known_system: form.known_system.value,
  secrets: lines(form.secrets.value),
  rules: lines(form.rules.value),
});

async function save() {
  try {
    form.seen.value = (await call("PUT", `/api/applications/${application}`, { ...profile(), seen: Number(form.seen.value) })).version;
  } catch (error) {
    if (error.status !== 409) throw error;
    const { version, profile: theirs } = (await call("GET", "/api/applications")).find(({ id }) => id === application);
    const said = Object.entries(theirs).map(([name, value]) => `${form[name].labels[0].firstChild.textContent.trim()}: ${[value].flat().join(", ").slice(0, 200)}`);
    if (!(await confirmed([`${error.message} It now says:`, ...said].join("\n"), "Use mine"))) throw error;
    form.seen.value = version;
    await save();
  }
}

keepDraft(form);
launch({ request, prepare: save });
