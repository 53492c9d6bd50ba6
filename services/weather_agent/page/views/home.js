// The home place: its field, with the browser's location on offer, and the card that asks for it on a first visit.

import { ask, Refusal } from "../client/api.js";
import { loadProfile, profileSaver } from "../client/profile.js";
import { fill, h } from "../common/dom.js";
import { input, showProblem } from "../common/forms.js";
import { icon } from "../common/icons.js";
import { remembered } from "../common/storage.js";

const putOff = remembered("home-put-off");

export function homeField(home, ...buttons) {
  const control = input("home", home, { id: "home", maxlength: 200, placeholder: "A town, or a postcode" });
  function fillIn({ coords }) {
    // Two decimals are about a kilometre: enough for the weather, and too little to give away a house.
    control.value = `${coords.latitude.toFixed(2)}, ${coords.longitude.toFixed(2)}`;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.focus();
  }
  const refused = () => showProblem(control, "The browser did not give your location. Type a town instead.");
  const onclick = () => navigator.geolocation.getCurrentPosition(fillIn, refused, { timeout: 20_000 });
  const locate = h("button", { type: "button", onclick }, icon("pin"), "Use my location");
  return h(
    "div.field",
    h("label", { for: "home" }, "Home"),
    h("div.inline", control, locate, buttons),
    h("small.taken"),
  );
}

/** Empty if the user has a home, or has put this off. */
export function homeCard(signal) {
  const slot = h("div.first-visit");
  async function onsubmit(event) {
    event.preventDefault();
    const control = form.elements.home;
    if (!control.value.trim()) return showProblem(control, "Type a place, or use your location.");
    try {
      await profileSaver({})({ home: control.value.trim() });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return showProblem(control, error.message.replace(/^home: /, ""), error.choices);
    }
    const { home } = await ask("GET", "/v1/profile/places");
    const change = h("a", { href: "#/preferences" }, "Change it");
    fill(slot, h("p.said", { role: "status" }, "Your home is ", h("b", home ?? control.value), ". ", change));
  }
  function later() {
    putOff.set(true);
    fill(slot);
  }
  const form = h(
    "form.card",
    { onsubmit },
    h(
      "div.title",
      h("h2", "Where is home?"),
      h("button.quiet.small", { type: "button", onclick: later }, "Not now"),
    ),
    h("p.muted", "Then “Will it rain tomorrow?” needs no place."),
    homeField("", h("button.primary", "Save")),
  );
  if (!putOff.get()) loadProfile(signal).then(({ home }) => home || fill(slot, form));
  return slot;
}
