// Past conversations: the last used first, under their dates, with a search.

import { ask, path, unlessMissing } from "../client/api.js";
import { allPages } from "../client/lists.js";
import { outbox } from "../client/outbox.js";
import { fill, h } from "../common/dom.js";
import { matches, searchField } from "../common/forms.js";
import { icon } from "../common/icons.js";
import { byDay } from "../common/time.js";
import { addressOf, conversationInAddress } from "./address.js";
import { confirmed } from "./feedback.js";

const PAGE = 100;
const past = h("div.past", {
  onkeydown: moveFocus,
  onfocusin: ({ target }) => makeTabStop(target.closest("li")),
});
const search = searchField("Search conversations", () => draw());
let [conversations, shown, refreshes, onDrawn] = [[], PAGE, 0, null];

export function conversationList(afterDrawing) {
  onDrawn = afterDrawing;
  addEventListener("focus", refreshConversations);
  outbox.addEventListener("accepted", ({ detail }) => moveToTop(detail));
  refreshConversations();
  return [search, past];
}

export async function refreshConversations() {
  const mine = ++refreshes;
  const latest = (await allPages("/v1/conversations", "conversations")).conversations;
  if (mine !== refreshes) return;
  latest.sort((one, other) => Date.parse(other.last_asked_at) - Date.parse(one.last_asked_at));
  const order = (list) => list.map(({ id }) => id).join();
  // Left alone if nothing is new, so that a click or the focus is not lost.
  const isSame = past.hasChildNodes() && order(latest) === order(conversations);
  conversations = latest;
  if (!isSame) draw();
}

function moveToTop({ conversation: id }) {
  const known = conversations.find((each) => each.id === id);
  if (!known) return refreshConversations();
  known.last_asked_at = new Date().toISOString();
  conversations = [known, ...conversations.filter((each) => each !== known)];
  draw();
}

function draw() {
  const found = conversations.filter(({ title }) => matches(title, search.value));
  const days = byDay(found.slice(0, shown), (each) => each.last_asked_at);
  function showOlder() {
    shown += PAGE;
    draw();
    links()[shown - PAGE].focus();
  }
  fill(
    past,
    days.map(([day, items]) => [h("h3", day), h("ul", items.map(row))]),
    found.length > shown && h("button.quiet.more", { onclick: showOlder }, "Show older"),
    !found.length && h("p.muted", conversations.length ? "None matches." : "None yet."),
  );
  makeTabStop(past.querySelector("li"));
  onDrawn();
}

const links = () => [...past.querySelectorAll("a")];

/** Only one row is in the order of tabs, and the arrow keys go to the others. */
function makeTabStop(item) {
  if (item) past.querySelectorAll("li > *").forEach((each) => (each.tabIndex = item.contains(each) ? 0 : -1));
}

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  links()[links().indexOf(event.target.closest("li")?.firstChild) + step]?.focus();
}

function row({ id, title }) {
  async function erase() {
    const position = links().indexOf(link);
    const detail = `“${title}” and its answers will be gone for good.`;
    if (!(await confirmed("Erase this conversation?", detail, "Erase"))) return;
    await ask("DELETE", path`/v1/conversations/${id}`).catch(unlessMissing);
    conversations = conversations.filter((each) => each.id !== id);
    draw();
    (links()[position] ?? links().at(-1) ?? search).focus();
    if (conversationInAddress() === id) location.hash = "#/";
  }
  const link = h("a.item", { href: addressOf(id), title }, h("span", { dir: "auto" }, title));
  return h(
    "li",
    link,
    h("button.quiet.square", { "aria-label": `Erase “${title}”`, onclick: erase }, icon("trash")),
  );
}
