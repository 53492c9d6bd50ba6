// The user's own key from WEATHER_API_KEYS. No other key ever reaches the browser.

import { h } from "../common/dom.js";
import { remembered } from "../common/storage.js";

export const key = remembered("key");
let asking = null;

/** However many calls are refused at once, the user is asked once. */
export function askForKey() {
  asking ??= new Promise(showDialog).finally(() => (asking = null));
  return asking;
}

function showDialog(resolve) {
  // A header can carry nothing but these characters.
  const field = h("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "current-password",
  });
  function onsubmit(event) {
    event.preventDefault();
    key.set(field.value.trim());
    dialog.close();
    dialog.remove();
    resolve();
  }
  const form = h(
    "form",
    { onsubmit },
    h("h2", { id: "key-title" }, "This agent needs a key"),
    h("p.muted", "Enter yours from ", h("code", "WEATHER_API_KEYS"), ". This browser will remember it."),
    h("label.field", "Key", field),
    key.get() && h("p.problem", { role: "alert" }, "That key was not accepted."),
    h("footer", h("button.primary", "Continue")),
  );
  const onclose = () => dialog.isConnected && dialog.showModal();
  const dialog = h("dialog", { "aria-labelledby": "key-title", closedby: "none", onclose }, form);
  document.body.append(dialog);
  dialog.showModal();
}
