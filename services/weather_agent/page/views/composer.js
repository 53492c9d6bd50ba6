// The field that questions are typed in.

import { draftOf, keepDraft } from "../client/drafts.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** On a touch screen, focus in a field would bring up a keyboard over what the user came to read. */
export function focusIfKeyboard(field) {
  if (!matchMedia("(pointer: coarse)").matches) field?.focus();
}

/**
 * `onText` is given what was typed. Enter sends, and Shift+Enter starts a new line.
 * `draft` gives the name that unsent text is kept under.
 */
export function composer({ label, placeholder, action, draft, onText }) {
  const oninput = () => keepDraft(draft(), field.value);
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.requestSubmit();
  }
  function onsubmit(event) {
    event.preventDefault();
    const text = field.value.trim();
    field.value = "";
    oninput();
    if (text) onText(text);
  }
  const field = h("textarea", {
    rows: 1,
    dir: "auto",
    enterkeyhint: "send",
    "aria-label": label,
    placeholder,
    onkeydown,
    oninput,
  });
  field.value = draftOf(draft());
  const element = h(
    "form.composer",
    { onsubmit },
    field,
    h("button.primary.square", { "aria-label": action }, icon("send")),
  );
  /** Puts text in the field for the user to finish or correct, unless they are typing something else. */
  function offer(text, { replace = false } = {}) {
    if (replace || !field.value) field.value = text;
    oninput();
    field.focus();
  }
  return { element, field, offer };
}
