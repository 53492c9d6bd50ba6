// The user's profile, which the agent keeps, and the settings of this browser.

import { key } from "../client/key.js";
import { loadProfile, mergePatch, profileSaver } from "../client/profile.js";
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { applyTheme, theme } from "../common/shell.js";
import { panel } from "./panel.js";

const UNITS = [
  ["", "By country"],
  ["metric", "°C, km/h"],
  ["imperial", "°F, mph"],
];
const THEMES = [
  ["", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export function preferencesView(signal) {
  const slot = h("div");
  loadProfile(signal).then((profile) => fill(slot, profileForm(profile)));
  return panel("Preferences", "You can also just say so: “My home is Lyon”.", slot, browserSettings());
}

function choice(legend, name, options, chosen) {
  const option = ([value, label]) =>
    h("label", h("input", { type: "radio", name, value, checked: value === (chosen ?? "") }), label);
  return h("fieldset", h("legend", legend), h("div.segments", options.map(option)));
}

function profileForm({ units, home, places = {}, keep_days }, status) {
  const rows = h(
    "div.places",
    Object.entries(places).map(([name, place]) => placeRow(name, place)),
  );
  const outcome = h("p", { role: "status" }, status);
  const addRow = () => rows.appendChild(placeRow("", "")).firstChild.focus();
  async function onsubmit(event) {
    event.preventDefault();
    try {
      const wanted = profileOf(form);
      const saved = await save(wanted);
      if (differs(wanted, profileOf(form))) return;
      const status = h("span.tag.good", "Saved");
      if (differs(wanted, { places: {}, ...saved })) showChangesMadeElsewhere(form, saved, status);
      else fill(outcome, status);
    } catch (error) {
      fill(outcome, h("span.problem", error.message));
    }
  }
  const form = h(
    "form.card.settings",
    { onsubmit, oninput: () => fill(outcome) },
    unitsChoice(units),
    h(
      "label.field",
      "Home",
      h("input", {
        name: "home",
        value: home,
        maxlength: 200,
        placeholder: "For questions that name no place",
      }),
    ),
    h(
      "fieldset",
      h("legend", "Your own names for places"),
      h("p.muted", "Such as “work”. To give several places one name, put semicolons between them."),
      rows,
      h("button.small", { type: "button", onclick: addRow }, icon("plus"), "Add a name"),
    ),
    h(
      "label.field",
      "Erase conversations after this many days",
      h("input", {
        name: "keep_days",
        type: "number",
        min: 0,
        step: "any",
        value: keep_days,
        placeholder: "Never",
      }),
    ),
    h("footer", h("button.primary", "Save"), outcome),
  );
  const save = profileSaver(profileOf(form));
  return form;
}

const differs = (one, other) => Object.keys(mergePatch(one, other)).length > 0;

function showChangesMadeElsewhere(form, profile, status) {
  const fresh = profileForm(profile, status);
  form.replaceWith(fresh);
  fresh.querySelector("button.primary").focus();
}

// A unit for each quantity is set by sentence. It is offered here so that saving the form keeps it.
function unitsChoice(units) {
  if (!units || typeof units === "string") return choice("Units", "units", UNITS, units);
  const value = JSON.stringify(units);
  return choice("Units", "units", [...UNITS, [value, Object.values(units).join(", ")]], value);
}

function placeRow(name, place) {
  const field = (label, value) =>
    h("input", { name: label.toLowerCase(), "aria-label": label, placeholder: label, required: true, value });
  const remove = h(
    "button.quiet.square",
    { type: "button", "aria-label": "Remove", onclick: () => row.remove() },
    icon("close"),
  );
  const row = h("div", field("Name", name), field("Place", [place].flat().join("; ")), remove);
  return row;
}

function profileOf(element) {
  const form = new FormData(element);
  const lists = form.getAll("place").map((text) =>
    text
      .split(";")
      .map((each) => each.trim())
      .filter(Boolean),
  );
  const places = form
    .getAll("name")
    .map((name, row) => [name, lists[row].length === 1 ? lists[row][0] : lists[row]]);
  if (new Set(places.map(([name]) => name.trim())).size < places.length)
    throw new Error("Two places have the same name.");
  return {
    units: form.get("units").startsWith("{") ? JSON.parse(form.get("units")) : form.get("units") || null,
    home: form.get("home").trim() || null,
    keep_days: Number(form.get("keep_days")) || null,
    places: Object.fromEntries(places),
  };
}

function browserSettings() {
  function onchange(event) {
    theme.set(event.target.value || null);
    applyTheme();
  }
  function forgetKey() {
    key.set(null);
    location.reload();
  }
  const forget = key.get() && h("div", h("button", { onclick: forgetKey }, "Forget my key"));
  return h(
    "div.card.settings",
    { onchange },
    choice("Theme in this browser", "theme", THEMES, theme.get()),
    forget,
  );
}
