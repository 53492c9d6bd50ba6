// The menu, and the list of past conversations.

import { ask, path, unlessMissing } from "../client/api.js";
import { outbox } from "../client/outbox.js";
import { fill, h, moreButton } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { addressOf, conversationInAddress } from "./address.js";
import { confirmed } from "./feedback.js";
import { unreadCount } from "./notices.js";

const past = h("div.past");
let refreshes = 0;

export function sidebar() {
  const link = (href, iconName, ...label) => h("a.item", { href }, icon(iconName), label);
  addEventListener("hashchange", markCurrent);
  addEventListener("focus", refresh);
  outbox.addEventListener("accepted", refresh);
  refresh();
  return [
    link("#/", "plus", "New conversation"),
    link("#/watches", "eye", "Watches"),
    link("#/notices", "bell", "Notices", unreadCount),
    link("#/preferences", "sliders", "Preferences"),
    h("h2", "Conversations"),
    past,
    link("/docs", "code", "API reference"),
  ];
}

async function refresh() {
  const mine = ++refreshes;
  const { conversations, next } = await ask("GET", "/v1/conversations");
  const ids = conversations.map(({ id }) => id).join();
  // Left alone if nothing is new, so that a click or the focus is not lost.
  if (mine !== refreshes || past.dataset.ids === ids) return markCurrent();
  past.dataset.ids = ids;
  const list = h("ul", conversations.map(row));
  const older = moreButton("Show older", next, async (cursor) => {
    const page = await ask("GET", path`/v1/conversations?cursor=${cursor}`);
    list.append(...page.conversations.map(row));
    return page.next;
  });
  fill(past, conversations.length ? [list, older] : h("p.muted", "None yet."));
  markCurrent();
}

function row({ id, title }) {
  async function erase() {
    if (
      !(await confirmed(
        "Erase this conversation?",
        `“${title}” and its answers will be gone for good.`,
        "Erase",
      ))
    )
      return;
    await ask("DELETE", path`/v1/conversations/${id}`).catch(unlessMissing);
    if (conversationInAddress() === id) location.hash = "#/";
    element.remove();
    await refresh();
  }
  const element = h(
    "li",
    h("a.item", { href: addressOf(id), title }, h("span", { dir: "auto" }, title)),
    h("button.quiet.square", { "aria-label": `Erase “${title}”`, onclick: erase }, icon("trash")),
  );
  return element;
}

function markCurrent() {
  for (const link of document.querySelectorAll(".sidebar .item")) {
    link.ariaCurrent = link.getAttribute("href") === (location.hash || "#/") ? "page" : null;
  }
}
