// One conversation: what was said before, what is being answered, and the field for the next question.

import { ask, path, Refusal, unlessMissing } from "../client/api.js";
import { newId, submit, unsent } from "../client/outbox.js";
import { fill, h, moreButton } from "../common/dom.js";
import { addressOf, conversationInAddress } from "./address.js";
import { composer, focusIfKeyboard } from "./composer.js";
import { Exchange } from "./exchange.js";
import { welcome } from "./welcome.js";

export const conversationView = (signal) => new Conversation(conversationInAddress(), signal).element;

const title = () => h("h1.unseen", "Conversation");

class Conversation {
  #exchanges = [];
  #thread = h("div.thread.column");
  #scroller = h("div.scroller", this.#thread);
  #following = Promise.resolve();
  #loaded = Promise.resolve();

  constructor(id, signal) {
    this.id = id;
    this.signal = signal;
    const onText = (text) => this.#ask(text);
    this.composer = composer({
      label: "Your question",
      placeholder: "Ask about the weather",
      action: "Ask",
      draft: () => `conversation ${this.id ?? ""}`,
      onText,
    });
    addEventListener("keydown", (event) => this.#stopOnEscape(event), { signal });
    this.element = h("div.conversation", this.#scroller, h("div.dock.column", this.composer.element));
    if (id) this.#loaded = this.#load();
    else this.#startAfresh();
  }

  #stopOnEscape({ key }) {
    if (key === "Escape" && !document.querySelector("dialog[open]")) this.#beingAnswered()?.cancel();
  }

  #beingAnswered() {
    return this.#exchanges.find((each) => !each.isOver && !each.isWaiting);
  }

  #exchange(id, question, accepted) {
    return new Exchange(id, question, accepted, (text) => this.#ask(text));
  }

  #startAfresh(reason) {
    this.id = null;
    fill(
      this.#thread,
      reason && h("p.gone", reason),
      welcome((text) => this.#ask(text), this.signal),
    );
  }

  async #load() {
    const leftovers = unsent().filter(({ conversation }) => conversation === this.id);
    const page = await this.#page().catch(unlessMissing);
    if (!page && !leftovers.length)
      return this.#startAfresh("That conversation is not here. It may have been erased.");
    const earlier = moreButton("Show earlier questions", page?.next, async (cursor) => {
      const { exchanges, next } = await this.#page(cursor);
      earlier.after(...exchanges.map((each) => this.#restored(each).element));
      return next;
    });
    fill(this.#thread, title(), earlier);
    page?.exchanges.forEach((each) => this.#add(this.#restored(each)));
    leftovers
      .filter(({ id }) => !this.#exchanges.some((each) => each.id === id))
      .forEach((each) => this.#send(each));
    this.#reveal();
  }

  #page(cursor) {
    const query = cursor ? path`?cursor=${cursor}` : "";
    return ask("GET", path`/v1/conversations/${this.id}` + query, { signal: this.signal });
  }

  #restored({ question, answer }) {
    const exchange = this.#exchange(answer.id, question, Promise.resolve());
    exchange.restore(answer);
    if (!exchange.isOver) this.#follow(exchange);
    return exchange;
  }

  async #ask(text) {
    await this.#loaded;
    if (!this.id) {
      this.id = newId();
      history.pushState(null, "", addressOf(this.id));
      fill(this.#thread, title());
      focusIfKeyboard(this.composer.field);
    }
    this.#send({ id: newId(), conversation: this.id, text });
    this.#reveal();
  }

  #send(question) {
    const accepted = submit(question);
    const exchange = this.#exchange(question.id, question.text, accepted);
    if (this.#beingAnswered()) exchange.showQueued();
    accepted.catch(() => this.composer.offer(question.text));
    this.#add(exchange);
    this.#follow(exchange);
  }

  #add(exchange) {
    this.#exchanges.push(exchange);
    this.#thread.append(exchange.element);
  }

  // One stream at a time: answers come in order anyway, and a browser allows a host only six connections.
  // A question that waits for an approval lets the next go on, as it does in the agent.
  #follow(exchange) {
    const follow = () =>
      exchange
        .follow(this.signal)
        .catch((error) => (error instanceof Refusal ? exchange.showRefusal(error) : Promise.reject(error)));
    this.#following = this.#following.then(() => Promise.race([follow(), exchange.suspended]));
  }

  /** The last exchange is as tall as the view, so its answer grows into free space and nothing jumps. */
  #reveal() {
    this.#exchanges.at(-1).element.scrollIntoView({ block: "start" });
  }
}
