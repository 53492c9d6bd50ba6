// Watches: set by a sentence, and listed with their health.

import { ask, path, pause, unlessMissing } from "../client/api.js";
import { follow } from "../client/events.js";
import { newId, submit } from "../client/outbox.js";
import { fill, h, unitsKept, withCode } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { ago } from "../common/time.js";
import { composer } from "./composer.js";
import { confirmed } from "./feedback.js";
import { nothingYet, panel } from "./panel.js";

const POLL_MILLISECONDS = 5000;
const HEALTH = {
  active: ["good", "Active"],
  paused: ["plain", "Paused"],
  failing: ["bad", "Failing"],
  overdue: ["bad", "Overdue"],
};
const EXAMPLES = [
  "Warn me when gusts in Cork go over 60 km/h",
  "Let me know about severe alerts for Tulsa",
  "Every weekday at 6:30 brief me on Dunedin",
];

export function watchesView(signal) {
  const list = new WatchList(signal);
  list.poll();
  const purpose = "Say what to look out for. It is checked day and night, whether or not this page is open.";
  return panel(
    "Watches",
    purpose,
    setter(() => list.refresh(), signal),
    list.element,
  );
}

function setter(onAnswered, signal) {
  // One conversation for all, so that a question back, such as "Which Springfield?", can be answered here.
  const conversation = newId();
  const reply = h("p.said", { role: "status" });
  async function onText(text) {
    const id = newId();
    fill(reply, h("span.spinner"));
    try {
      await submit({ id, conversation, text });
      fill(reply, withCode((await follow(id, {}, signal)).text));
    } catch (error) {
      fill(reply, error.message);
      offer(text);
    }
    await onAnswered();
  }
  const { element, offer } = composer({
    label: "What to watch for",
    placeholder: "Warn me when…",
    action: "Set the watch",
    onText,
  });
  const example = (text) => h("button.small", { onclick: () => offer(text, { replace: true }) }, text);
  return h("div.setter", element, h("div.chips", EXAMPLES.map(example)), reply);
}

class WatchList {
  #cards = new Map();
  #list = h("ul.rows");
  #below = h("div.notes");
  #refreshes = 0;
  element = h("div", this.#list, this.#below);

  constructor(signal) {
    this.signal = signal;
  }

  async poll() {
    for (;;) {
      await this.refresh();
      await pause(POLL_MILLISECONDS, this.signal);
    }
  }

  async refresh() {
    const mine = ++this.#refreshes;
    const { watches, notes } = await this.#all();
    if (mine !== this.#refreshes) return;
    const old = this.#cards;
    this.#cards = new Map(watches.map(({ id }) => [id, old.get(id) ?? watchCard(() => this.refresh())]));
    old.forEach((card, id) => this.#cards.has(id) || card.element.remove());
    watches.forEach((watch, index) => {
      const { element, show } = this.#cards.get(watch.id);
      show(watch);
      // Moving a card would take the focus from its buttons.
      if (!element.isConnected) this.#list.insertBefore(element, this.#list.children[index]);
    });
    const words = notes.map((note) => h("p.muted", withCode(note)));
    fill(this.#below, watches.length ? words : nothingYet("eye", "Nothing is being watched."));
  }

  async #all(cursor) {
    const page = await ask("GET", cursor ? path`/v1/watches?cursor=${cursor}` : "/v1/watches", {
      signal: this.signal,
    });
    return page.next
      ? { ...page, watches: [...page.watches, ...(await this.#all(page.next)).watches] }
      : page;
  }
}

function watchCard(onChanged) {
  let watch;
  async function toggle() {
    await ask("PATCH", path`/v1/watches/${watch.id}`, {
      body: { paused: watch.status !== "paused" },
    }).finally(onChanged);
  }
  async function cancel() {
    if (!(await confirmed("Cancel this watch?", watch.text, "Cancel the watch"))) return;
    await ask("DELETE", path`/v1/watches/${watch.id}`).catch(unlessMissing);
    await onChanged();
  }
  const [about, toggler] = [h("div.about"), h("button.small", { onclick: toggle })];
  const canceller = h("button.small", { onclick: cancel }, icon("trash"), "Cancel");
  function show(latest) {
    if (latest.status !== watch?.status) {
      fill(toggler, latest.status === "paused" ? [icon("play"), "Resume"] : [icon("pause"), "Pause"]);
    }
    watch = latest;
    fill(about, describe(watch));
  }
  return { element: h("li.watch.card", about, h("div.actions", toggler, canceller)), show };
}

function describe(watch) {
  const [tone, health] = HEALTH[watch.status];
  const time = (label, moment) => moment && h("span", `${label} `, ago(moment));
  const aboutPlace = (text) => unitsKept(text.replace(`${watch.place.label}: `, ""));
  return [
    h("div.title", h("h2", watch.place.label), h(`span.tag.${tone}`, health)),
    h("p.result", aboutPlace(watch.text)),
    watch.last_result && h("p.result.latest", aboutPlace(watch.last_result)),
    h(
      "p.meta",
      h("span", `Watch ${watch.id}`),
      time("Last check", watch.last_check),
      time("Next check", watch.next_check),
      time("Ends", watch.ends_at),
    ),
  ];
}
