// Notices and approval requests: fetched all the while that the page is open, counted, and announced.

import { ask, path } from "../client/api.js";
import { allPages, poll } from "../client/lists.js";
import { fill, h, plural, unitsKept } from "../common/dom.js";
import { remembered } from "../common/storage.js";
import { screenInAddress } from "./address.js";
import { toast } from "./feedback.js";

const POLL_MILLISECONDS = 3000;
const lastRead = remembered("last-read-notice");
const title = document.title;
let olderCursor = null;

export const unreadCount = h("span.count");

/** It sends "change" whenever one of these does. `notices` is null until the first have come. */
export const inbox = Object.assign(new EventTarget(), { notices: null, approvals: [], problem: null });

function update(changes) {
  Object.assign(inbox, changes);
  inbox.dispatchEvent(new Event("change"));
  showCount();
}

export const pollInbox = () =>
  poll(
    () => Promise.all([fetchNotices(), fetchApprovals()]),
    POLL_MILLISECONDS,
    (problem) => problem === inbox.problem || update({ problem }),
  );

async function fetchNotices() {
  if (!inbox.notices) {
    const { notices, next } = await ask("GET", "/v1/notices");
    olderCursor = next;
    return update({ notices });
  }
  const { notices: news } = await allPages(
    path`/v1/notices?after=${inbox.notices[0]?.number ?? 0}`,
    "notices",
  );
  if (!news.length) return;
  update({ notices: [...news, ...inbox.notices] });
  const words = news.length === 1 ? unitsKept(news[0].text) : plural(news.length, "new notice");
  if (screenInAddress() !== "#/notices") toast("bell", h("a", { href: "#/notices" }, words));
}

async function fetchApprovals() {
  const { approvals } = await allPages("/v1/approvals", "approvals");
  if (JSON.stringify(approvals) !== JSON.stringify(inbox.approvals)) update({ approvals });
}

/** So that a search covers every notice, and not only the newest page. */
export async function fetchOlderNotices() {
  const cursor = olderCursor;
  if (!cursor) return;
  olderCursor = null;
  const { notices } = await allPages("/v1/notices", "notices", { cursor });
  update({ notices: [...inbox.notices, ...notices] });
}

export function unreadNotices() {
  const [notices, id] = [inbox.notices ?? [], lastRead.get()];
  const position = notices.findIndex((each) => each.id === id);
  return position < 0 ? notices : notices.slice(0, position);
}

export function markAllRead() {
  if (inbox.notices?.length) lastRead.set(inbox.notices[0].id);
  showCount();
}

function showCount() {
  const count = unreadNotices().length + inbox.approvals.length;
  fill(unreadCount, count > 0 && [count, h("span.unseen", " unread")]);
  document.title = count ? `(${count}) ${title}` : title;
}
