// The fields of the user's profile, the profile that they hold, and what is wrong with them.

import { ask } from "../client/api.js";
import { fill, h } from "../common/dom.js";
import {
  field,
  input,
  removeButton,
  segments,
  select,
  showProblem,
  splitAtSemicolons,
} from "../common/forms.js";
import { icon } from "../common/icons.js";
import { homeField } from "./home.js";

const SYSTEMS = [
  ["", "By country"],
  ["metric", "°C, km/h"],
  ["imperial", "°F, mph"],
  ["each", "Custom"],
];
const QUANTITIES = {
  temperature: ["Temperature", ["C", "°C"], ["F", "°F"]],
  wind: ["Wind", ["km/h"], ["mph"], ["m/s"], ["kn", "Knots"], ["Bft", "Beaufort"]],
  rain: ["Rain", ["mm"], ["in", "Inches"]],
  clock: ["Clock", ["24", "24 hours"], ["12", "12 hours"]],
};
const MOST_PLACES = 20;
const MOST_CHARACTERS = 200;

export function profileFields({ units, home, places = {}, quiet_hours, keep_days }) {
  const [from, until] =
    quiet_hours?.split("-").map((time) => time.padStart(5, "0").replace("24:", "00:")) ?? [];
  return [
    homeField(home),
    namedPlaces(places),
    unitFields(units),
    h(
      "fieldset",
      h("legend", "Quiet hours"),
      h("p.muted", "Notices wait until these are over, except severe official warnings."),
      h(
        "div.pair",
        field("From", input("quiet_from", from, { type: "time" })),
        field("Until", input("quiet_until", until, { type: "time" })),
      ),
    ),
    field(
      "Erase conversations after this many days",
      input("keep_days", keep_days, {
        type: "number",
        min: 0,
        max: 36_500,
        step: "any",
        placeholder: "Never",
      }),
    ),
  ];
}

function unitFields(units) {
  const isCustom = Boolean(units) && typeof units === "object";
  const quantity = ([name, [label, ...listed]]) =>
    field(label, select(name, [["", "By country"], ...listed], isCustom ? units[name] : ""));
  const each = h("div.pair", { hidden: !isCustom }, Object.entries(QUANTITIES).map(quantity));
  const system = segments("Units", "units", SYSTEMS, isCustom ? "each" : units);
  system.addEventListener("input", ({ target }) => (each.hidden = target.value !== "each"));
  return [system, each];
}

function namedPlaces(places) {
  const rows = h(
    "div.places",
    Object.entries(places).map(([name, place]) => placeRow(name, place)),
  );
  const addRow = () => rows.appendChild(placeRow("", "")).querySelector("input").focus();
  return h(
    "fieldset",
    h("legend", "Your own names for places"),
    h("p.muted", "Such as “work”. To give several places one name, put semicolons between them."),
    rows,
    h("button.small", { type: "button", onclick: addRow }, icon("plus"), "Add a name"),
  );
}

function placeRow(name, place) {
  const control = (label, value, maxlength) =>
    input(label.toLowerCase(), value, { "aria-label": label, placeholder: label, maxlength });
  const remover = removeButton("Remove", () => row);
  const controls = [control("Name", name, MOST_CHARACTERS), control("Place", [place].flat().join("; "))];
  const row = h("div.field", h("div.named", controls, remover), h("small.taken"));
  return row;
}

const rowsOf = (form) =>
  [...form.querySelectorAll(".named")].map(({ children: [nameField, placeField], nextSibling: taken }) => ({
    name: nameField.value.trim(),
    places: splitAtSemicolons(placeField.value),
    nameField,
    placeField,
    taken,
  }));

export function profileOf(form) {
  const data = new FormData(form);
  const chosen = Object.keys(QUANTITIES).filter((name) => data.get(name));
  const each = Object.fromEntries(chosen.map((name) => [name, Number(data.get(name)) || data.get(name)]));
  const quiet = [data.get("quiet_from"), data.get("quiet_until")];
  return {
    units: data.get("units") === "each" ? (chosen.length ? each : null) : data.get("units") || null,
    home: data.get("home").trim() || null,
    places: Object.fromEntries(
      rowsOf(form).map(({ name, places }) => [name, places.length === 1 ? places[0] : places]),
    ),
    quiet_hours: quiet.some(Boolean) ? quiet.join("-") : null,
    keep_days: Number(data.get("keep_days")) || null,
  };
}

/** Shows the first mistake that needs no look-up, at its field. */
export function isValid(form) {
  const { quiet_from: from, quiet_until: until } = form.elements;
  const mistakes = rowsOf(form).flatMap(({ name, places, nameField, placeField }, index, rows) => [
    !name && [nameField, "Give this place a name."],
    rows.slice(0, index).some((row) => row.name === name) && [nameField, "Another place has this name."],
    !places.length && [placeField, "Say which place this is."],
    places.length > MOST_PLACES && [placeField, `A name can stand for at most ${MOST_PLACES} places.`],
    places.some((each) => each.length > MOST_CHARACTERS) && [placeField, "That is too long for a place."],
  ]);
  mistakes.push(!from.value !== !until.value && [from.value ? until : from, "Give both times, or neither."]);
  const first = mistakes.find(Boolean);
  if (first) showProblem(...first);
  return !first;
}

/** The agent starts a refusal with the field that it is about. Gives whether the form has that field. */
export function showRefusal(form, { message, choices }) {
  const named = rowsOf(form).map((row) => [`places.${row.name}: `, choices ? row.placeField : row.nameField]);
  const [prefix, control] =
    [["home: ", form.elements.home], ...named].find(([each]) => message.startsWith(each)) ?? [];
  if (control) showProblem(control, message.slice(prefix.length), control.value.includes(";") ? [] : choices);
  return Boolean(control);
}

/** Says under each saved place which one it is taken for, until it is edited. */
export async function showLabels(form) {
  const { home, places } = await ask("GET", "/v1/profile/places");
  function show(element, labels) {
    fill(element, labels?.length > 0 && `Taken for ${labels.join("; ")}`);
    element.parentElement.addEventListener("input", () => fill(element), { once: true });
  }
  if (form.hasAttribute("data-unsaved")) return;
  show(form.querySelector(".taken"), home && [home]);
  rowsOf(form).forEach(({ name, taken }) => show(taken, places[name]));
}
