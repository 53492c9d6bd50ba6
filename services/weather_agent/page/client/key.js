// The user's own key from WEATHER_API_KEYS. No other key ever reaches the browser.

import { h } from "../common/dom.js";
import { remembered } from "../common/storage.js";

const stored = remembered("key");
// A page keeps to one key, so that what it shows or has yet to send never passes to another user.
let inUse = stored.get();
let hasBeenAccepted = false;
let asking = null;

export const key = Object.assign(new EventTarget(), {
  get: () => inUse,
  markAccepted: () => (hasBeenAccepted = true),
  set(value) {
    stored.set(value);
    if (hasBeenAccepted) followStoredKey();
    else inUse = value;
  },
});

/** Loads the page again if the key has changed, in this tab or in another. */
function followStoredKey() {
  if (stored.get() === inUse) return;
  if (inUse) key.dispatchEvent(new Event("abandoned"));
  location.reload();
}

addEventListener("storage", followStoredKey);
// A page that the Back button restores has missed the events of the meantime.
addEventListener("pageshow", followStoredKey);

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
    h("div.field", h("label", "Key", field)),
    key.get() && h("p.problem", { role: "alert" }, "That key was not accepted."),
    h("footer", h("button.primary", "Continue")),
  );
  const onclose = () => dialog.isConnected && dialog.showModal();
  const dialog = h("dialog", { "aria-labelledby": "key-title", closedby: "none", onclose }, form);
  document.body.append(dialog);
  dialog.showModal();
}
