// The controls that forms are made of.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

let problems = 0;

export const field = (label, control, hint) =>
  h("div.field", h("label", label, control), hint && h("small.muted", hint));

export const input = (name, value, attributes) => h("input", { name, value, ...attributes });

/** `options` are pairs of a value and its label. */
export const options = (listed, chosen) =>
  listed.map(([value, label = value]) =>
    h("option", { value, selected: value === String(chosen ?? "") }, label),
  );

export const select = (name, listed, chosen, attributes) =>
  h("select", { name, ...attributes }, options(listed, chosen));

/** A row of radio buttons, or of check boxes if `chosen` is a list. */
export function segments(legend, name, listed, chosen) {
  const type = Array.isArray(chosen) ? "checkbox" : "radio";
  const option = ([value, label]) =>
    h("label", h("input", { type, name, value, checked: [chosen ?? ""].flat().includes(value) }), label);
  return h("fieldset", h("legend", legend), h("div.segments", listed.map(option)));
}

export const checkbox = (label, name, checked) =>
  h("label.checkbox", h("input", { type: "checkbox", name, checked }), label);

export const searchField = (label, oninput, value) =>
  h("input", { type: "search", "aria-label": label, placeholder: label, value, oninput });

/** Whether `text` has every word that was typed, whatever their case and accents. */
export function matches(text, typed) {
  const plain = (each) => each.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain(typed)
    .split(/\s+/)
    .every((word) => plain(text).includes(word));
}

export const splitAtSemicolons = (text) =>
  text
    .split(";")
    .map((each) => each.trim())
    .filter(Boolean);

export const choiceButtons = (choices, onChoice) =>
  choices?.length > 0 &&
  h(
    "div.choices",
    choices.map((each) => h("button", { type: "button", onclick: () => onChoice(each) }, each)),
  );

/** Removes a row from its list, and gives the focus to the "add" button that follows the list. */
export function removeButton(label, rowOf) {
  function onclick() {
    const rows = rowOf().parentElement;
    rowOf().remove();
    rows.nextSibling.focus();
    rows.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return h("button.quiet.square", { type: "button", "aria-label": label, onclick }, icon("close"));
}

/** Says under a control what is wrong with it, until it is edited. A choice fills it in and submits again. */
export function showProblem(control, message, choices) {
  const holder = control.closest(".field");
  const problem = h("div.problem", { id: `problem-${++problems}` });
  function clear() {
    problem.remove();
    control.removeAttribute("aria-invalid");
  }
  function choose(choice) {
    control.value = choice;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.form.requestSubmit();
  }
  holder.querySelector(".problem")?.remove();
  holder.append(fill(problem, h("p", { role: "alert" }, message), choiceButtons(choices, choose)));
  holder.addEventListener("input", clear, { once: true });
  control.setAttribute("aria-invalid", "true");
  control.setAttribute("aria-describedby", problem.id);
  control.focus();
}
