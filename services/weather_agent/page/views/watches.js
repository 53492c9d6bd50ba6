// The Watches screen: set one by a sentence or in a form, and see them all.

import { follow } from "../client/events.js";
import { newId, submit } from "../client/outbox.js";
import { fill, h } from "../common/dom.js";
import { choiceButtons } from "../common/forms.js";
import { icon } from "../common/icons.js";
import { prose } from "../common/prose.js";
import { approvalCard } from "./approvals.js";
import { composer } from "./composer.js";
import { panel } from "./panel.js";
import { openWatchForm } from "./watch-form.js";
import { WatchList } from "./watch-list.js";

const EXAMPLES = [
  "Warn me when gusts in Cork go over 60 km/h",
  "Let me know about severe alerts for Tulsa",
  "Every weekday at 6:30 brief me on Dunedin",
];

export function watchesView(signal) {
  const list = new WatchList(signal);
  const purpose = "Say what to look out for. It is checked day and night, whether or not this page is open.";
  return panel(
    "Watches",
    purpose,
    setter(() => list.refresh(), signal),
    list.element,
  );
}

function setter(onChanged, signal) {
  // One conversation for all, so that a question back, such as "Which Springfield?", can be answered here.
  const conversation = newId();
  const reply = h("div.said", { role: "status" });
  const waiting = ({ approvals }) => approvals.length && fill(reply, approvals.map(approvalCard));
  async function onText(text) {
    const id = newId();
    fill(reply, h("span.spinner"));
    try {
      await submit({ id, conversation, text });
      const answer = await follow(id, { waiting }, signal);
      fill(reply, prose(answer.text), choiceButtons(answer.choices, onText));
      if (wasRefused(answer)) offer(text);
    } catch (error) {
      if (signal.aborted) throw error;
      fill(reply, error.message);
      offer(text);
    }
    await onChanged();
  }
  const { element, offer } = composer({
    label: "What to watch for",
    placeholder: "Warn me when…",
    action: "Set the watch",
    draft: () => "watch",
    onText,
  });
  const example = (text) => h("button.small", { onclick: () => offer(text, { replace: true }) }, text);
  const form = h(
    "button",
    { onclick: () => openWatchForm(null, onChanged) },
    icon("plus"),
    "Set one in a form",
  );
  return h("div.setter", element, h("div.chips", EXAMPLES.map(example)), reply, h("div", form));
}

/** Nothing was done, and no tool has asked for a missing detail. */
const wasRefused = ({ steps }) => !steps.some(({ kind, error }) => kind === "tool" && !error);
