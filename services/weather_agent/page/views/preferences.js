// The Preferences screen: the user's profile, which the agent keeps, and the settings of this browser.

import { ask, path, pause, Refusal } from "../client/api.js";
import { loadProfile, mergePatch, profileSaver } from "../client/profile.js";
import { fill, h, plural } from "../common/dom.js";
import { segments } from "../common/forms.js";
import { applyTheme, theme } from "../common/shell.js";
import { confirmed } from "./feedback.js";
import { refreshConversations } from "./history.js";
import { panel } from "./panel.js";
import { isValid, profileFields, profileOf, showLabels, showRefusal } from "./profile-fields.js";
import { modelStatus } from "./welcome.js";

const THEMES = [
  ["", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const SWEEP_POLLS = 60;

export function preferencesView(signal) {
  const slot = h("div");
  loadProfile(signal).then((profile) => fill(slot, profileForm(profile)));
  return panel("Preferences", "You can also just say so: “My home is Lyon”.", slot, otherSettings());
}

const differs = (one, other) => Object.keys(mergePatch(one, other)).length > 0;

function profileForm(profile, status) {
  const outcome = h("p", { role: "status" }, status);
  function oninput() {
    const isUnsaved = form.toggleAttribute("data-unsaved", differs(lastSaved, profileOf(form)));
    fill(outcome, isUnsaved && h("span.tag.warn", "Unsaved changes"));
  }
  async function onsubmit(event) {
    event.preventDefault();
    const wanted = profileOf(form);
    const erases = wanted.keep_days && wanted.keep_days !== lastSaved.keep_days;
    if (!isValid(form) || (erases && !(await mayErase(wanted.keep_days)))) return;
    try {
      showSaved(wanted, await save(wanted));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!showRefusal(form, error)) fill(outcome, h("span.problem", error.message));
      return;
    }
    if (erases) await followSweep(wanted.keep_days);
  }
  function showSaved(wanted, saved) {
    lastSaved = wanted;
    oninput();
    if (form.hasAttribute("data-unsaved")) return;
    const status = h("span.tag.good", "Saved");
    if (differs(wanted, { places: {}, ...saved })) return showChangesMadeElsewhere(form, saved, status);
    fill(outcome, status);
    showLabels(form);
  }
  const footer = h("footer", h("button.primary", "Save"), outcome);
  const form = h("form.card.settings", { onsubmit, oninput }, profileFields(profile), footer);
  let lastSaved = profileOf(form);
  const save = profileSaver(lastSaved);
  showLabels(form);
  return form;
}

function showChangesMadeElsewhere(form, profile, status) {
  const fresh = profileForm(profile, status);
  form.replaceWith(fresh);
  fresh.querySelector("button.primary").focus();
}

const expiring = async (days) => (await ask("GET", path`/v1/profile/expiry?keep_days=${days}`)).conversations;

async function mayErase(days) {
  const count = await expiring(days);
  const detail = `${count === 1 ? "It has" : "They have"} had no question for ${plural(days, "day")}, and will be gone for good.`;
  return (
    !count || confirmed(`Erase ${plural(count, "conversation")} now?`, detail, "Erase and save", "Go back")
  );
}

/** The agent erases in the background, so the list is refreshed once it has finished. */
async function followSweep(days) {
  for (let polls = 0; polls < SWEEP_POLLS && (await expiring(days)); polls++) await pause(1000);
  await refreshConversations();
}

function otherSettings() {
  function onchange(event) {
    theme.set(event.target.value || null);
    applyTheme();
  }
  return h(
    "div.card.settings",
    { onchange },
    segments("Theme in this browser", "theme", THEMES, theme.get()),
    modelStatus(),
  );
}
