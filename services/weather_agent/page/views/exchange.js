// A question, the steps taken for it, and its answer.

import { ask, path } from "../client/api.js";
import { follow } from "../client/events.js";
import { fill, h, plural, unitsKept, withCode } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { ago } from "../common/time.js";
import { alertBanners } from "../weather/alerts.js";
import { weatherCards } from "../weather/cards.js";
import { findingsOf } from "../weather/findings.js";
import { Steps } from "./steps.js";

const waitingFor = (text) => [{ kind: "wait", text }];
const RECONNECTING = waitingFor("Reconnecting…");

export class Exchange {
  isOver = false;
  #characters = [];
  #steps = new Steps();
  #reply = h("div.reply", { "aria-live": "polite" });
  #drawn = h("div.drawn");
  #footer = h("footer", h("button.small", { onclick: () => this.cancel() }, icon("stop"), "Stop"));

  /** `accepted` resolves once the agent has the question. */
  constructor(id, question, accepted) {
    this.id = id;
    this.accepted = accepted;
    this.element = h(
      "article.exchange",
      { "data-status": "running" },
      h("h2.question", { dir: "auto" }, question),
      [this.#steps.element, this.#reply, this.#drawn, this.#footer],
    );
    this.#steps.showTasks(waitingFor("Sending…"));
  }

  showQueued() {
    this.#steps.showTasks(waitingFor("Waiting for the question before"));
  }

  restore(answer) {
    if (answer.status === "queued") return this.showQueued();
    if (answer.status !== "running") return this.#finish(answer);
    this.#steps.showAll(answer.steps);
    this.#steps.showTasks(RECONNECTING);
  }

  async follow(signal) {
    await this.accepted;
    if (this.isOver) return;
    const handlers = {
      doing: ({ tasks }) => this.#steps.showTasks(tasks.length ? tasks : waitingFor("Working…")),
      step: (step) => this.#steps.show(step.index, step),
      text: ({ offset, text }) => this.#write([...this.#characters.slice(0, offset), ...text]),
      lost: () => this.#steps.showTasks(RECONNECTING),
    };
    const untilOver = Object.entries(handlers).map(([name, on]) => [
      name,
      (event) => this.isOver || on(event),
    ]);
    this.#finish(await follow(this.id, Object.fromEntries(untilOver), signal));
  }

  async cancel() {
    await this.accepted;
    this.#finish(await ask("POST", path`/v1/questions/${this.id}/cancel`));
  }

  showRefusal({ message }) {
    this.#finish({ status: "failed", text: message, steps: [], places: [], sources: [], usage: {} });
  }

  #write(characters, hasVerdict = false) {
    this.#characters = characters;
    const lines = unitsKept(characters.join(""))
      .split("\n")
      .filter((line) => line.trim());
    fill(
      this.#reply,
      lines.map((line) => h("p", { dir: "auto" }, hasVerdict ? withVerdict(line) : withCode(line))),
    );
  }

  #finish(answer) {
    if (this.isOver) return;
    this.isOver = true;
    this.element.dataset.status = answer.status;
    this.#steps.showAll(answer.steps);
    this.#steps.showTasks([]);
    this.#write([...answer.text], answer.verdict != null);
    const findings = findingsOf(answer);
    fill(this.#drawn, alertBanners(findings), weatherCards(findings));
    fill(this.#footer, answer.sources.map(credit), cost(answer.usage));
  }
}

/** Makes the opening "Yes." or "No." stand out, in whatever language. */
function withVerdict(line) {
  const [word] = /^\p{L}{2,3}[.,!](?= )/u.exec(line) ?? [];
  return word ? [h("strong", word), line.slice(word.length)] : line;
}

function credit({ name, url, fetched_at }) {
  // The address comes from a tools app, and must not be one that runs a script.
  const link = /^https?:\/\//i.test(url)
    ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, name)
    : name;
  return h("span.source", link, ", fetched ", ago(fetched_at));
}

function cost({ model_calls, input_tokens, output_tokens }) {
  if (!model_calls) return null;
  const tokens = input_tokens + output_tokens;
  return h("span", plural(model_calls, "model call"), tokens > 0 && `, ${plural(tokens, "token")}`);
}
