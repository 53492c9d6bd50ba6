// Notices: fetched all the while that the page is open, announced as they arrive, and listed.

import { ask, path, pause } from "../client/api.js";
import { fill, h, moreButton, unitsKept } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { remembered } from "../common/storage.js";
import { ago } from "../common/time.js";
import { channelsCard } from "./channels.js";
import { toast } from "./feedback.js";
import { nothingYet, panel } from "./panel.js";

const POLL_MILLISECONDS = 3000;
const KINDS = {
  triggered: ["warn", "bell", "Triggered"],
  worsened: ["bad", "warning", "Worsened"],
  failing: ["bad", "warning", "Cannot check"],
  recovered: ["good", "check", "Checking again"],
  briefing: ["plain", "clock", "Briefing"],
  ended: ["plain", "clock", "Ended"],
};

export const unreadCount = h("span.count");
const lastRead = remembered("last-read-notice");
const list = h("ul.rows");
const end = h("div");
const title = document.title;
let notices = [];

export async function pollNotices() {
  const first = await ask("GET", "/v1/notices");
  fill(end, first.notices.length ? moreButton("Show older", first.next, showOlder) : nothing());
  take(first.notices);
  for (;;) {
    await pause(POLL_MILLISECONDS);
    // Whatever went wrong, the next round asks for the same notices again.
    const news = await newerThan(notices[0]?.number ?? 0).catch(() => []);
    if (news.length && !notices.length) fill(end);
    take(news);
    if (!list.isConnected)
      news.toReversed().forEach(({ text }) => toast("bell", h("a", { href: "#/notices" }, unitsKept(text))));
  }
}

async function newerThan(number, cursor) {
  const page = await ask("GET", path`/v1/notices?after=${number}` + (cursor ? path`&cursor=${cursor}` : ""));
  return page.next ? [...page.notices, ...(await newerThan(number, page.next))] : page.notices;
}

async function showOlder(cursor) {
  const page = await ask("GET", path`/v1/notices?cursor=${cursor}`);
  list.append(...page.notices.map(noticeRow));
  return page.next;
}

function take(news) {
  notices = [...news, ...notices];
  list.prepend(...news.map(noticeRow));
  countUnread(list.isConnected && !document.hidden);
}

function countUnread(areRead) {
  if (areRead && notices.length) lastRead.set(notices[0].id);
  const lastReadId = lastRead.get();
  const position = notices.findIndex(({ id }) => id === lastReadId);
  const unread = position < 0 ? notices.length : position;
  fill(unreadCount, unread > 0 && [unread, h("span.unseen", " unread")]);
  document.title = unread ? `(${unread}) ${title}` : title;
}

export function noticesView() {
  countUnread(true);
  return panel(
    "Notices",
    "What your watches have found. New ones appear as they come.",
    channelsCard(),
    h("div", list, end),
  );
}

const nothing = () =>
  nothingYet("bell", "No notices yet. ", h("a", { href: "#/watches" }, "Set a watch"), " to get some.");

function noticeRow({ kind, text, at, watch, late }) {
  const [tone, iconName, label] = KINDS[kind];
  const meta = h(
    "p.meta",
    h("b", label),
    h("span", `Watch ${watch}`),
    ago(at),
    late && h("span.tag.plain", "Late"),
  );
  return h(
    "li.notice.card",
    h(`span.emblem.${tone}`, icon(iconName)),
    h("div.about", meta, h("p.result", unitsKept(text))),
  );
}
