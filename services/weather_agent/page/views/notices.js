// The Notices screen: what waits for approval, where notices go, and the notices themselves.

import { fill, h, unitsKept } from "../common/dom.js";
import { matches, searchField, select } from "../common/forms.js";
import { icon } from "../common/icons.js";
import { ago, byDay } from "../common/time.js";
import { addressOfWatch, watchInAddress } from "./address.js";
import { approvalCard } from "./approvals.js";
import { channelsCard } from "./channels.js";
import { fetchOlderNotices, inbox, markAllRead, unreadNotices } from "./inbox.js";
import { nothingYet, onlyWatch, panel } from "./panel.js";

const PAGE = 100;
const KINDS = {
  triggered: ["warn", "bell", "Triggered"],
  worsened: ["bad", "warning", "Worsened"],
  briefing: ["plain", "clock", "Briefing"],
  acted: ["good", "tool", "Acted"],
  failing: ["bad", "warning", "Cannot check"],
  recovered: ["good", "check", "Checking again"],
  ended: ["plain", "clock", "Ended"],
};
const FILTERS = [
  ["", "All kinds"],
  ["new", "New"],
  ["warning", "Official warnings"],
  ...Object.entries(KINDS).map(([kind, [, , label]]) => [kind, label]),
];

export function noticesView(signal) {
  const [approvals, list, problem] = [h("div.rows"), h("div.dated"), h("p.problem", { role: "status" })];
  const search = searchField("Search notices", draw);
  const filter = select("kind", FILTERS, "", { "aria-label": "Kind of notice", onchange: draw });
  // Those that were unread stay marked for as long as the screen is open.
  const [fresh, cards, watch] = [new Set(), new Map(), watchInAddress()];
  let shown = PAGE;

  const isWanted = (notice) =>
    (!watch || watchesOf(notice).includes(watch)) &&
    matches(notice.text, search.value) &&
    ["", notice.kind, fresh.has(notice.id) && "new", notice.data?.warning && "warning"].includes(
      filter.value,
    );

  function draw() {
    if (!inbox.notices) return;
    const found = inbox.notices.filter(isWanted);
    const row = (notice) => noticeRow(notice, fresh.has(notice.id));
    const showOlder = () => draw((shown += PAGE));
    fill(
      list,
      byDay(found.slice(0, shown), ({ at }) => at).map(([day, items]) => [
        h("h2", day),
        h("ul.rows", items.map(row)),
      ]),
      found.length > shown && h("button.quiet.more", { onclick: showOlder }, "Show older"),
      !found.length && (inbox.notices.length ? nothingYet("bell", "No notice matches.") : nothing()),
    );
  }

  function onChange() {
    unreadNotices().forEach(({ id }) => fresh.add(id));
    if (!document.hidden && !watch) markAllRead();
    inbox.approvals.forEach((each) => cards.has(each.id) || cards.set(each.id, approvalCard(each)));
    fill(
      approvals,
      inbox.approvals.map(({ id }) => cards.get(id)),
    );
    fill(problem, inbox.problem);
    draw();
    fetchOlderNotices();
  }

  inbox.addEventListener("change", onChange, { signal });
  onChange();
  return panel(
    "Notices",
    "What your watches have found. New ones appear as they come.",
    approvals,
    channelsCard(signal),
    h("div.filters", search, filter),
    onlyWatch(watch, "#/notices"),
    problem,
    list,
  );
}

/** One notice tells of an outage for all the watches that it stopped. */
const watchesOf = ({ watch, data }) => (data?.watches?.length ? data.watches : [watch]);

const nothing = () =>
  nothingYet("bell", "No notices yet. ", h("a", { href: "#/watches" }, "Set a watch"), " to get some.");

function noticeRow(notice, isNew) {
  const [tone, iconName, label] = KINDS[notice.kind];
  const watches = watchesOf(notice);
  const meta = h(
    "p.meta",
    isNew && h("span.tag.new", "New"),
    h("b", label),
    watches.length > 1
      ? h("a", { href: "#/watches" }, `${watches.length} watches`)
      : h("a", { href: addressOfWatch("watches", watches[0]) }, `Watch ${watches[0]}`),
    ago(notice.at),
    notice.late && h("span.tag.plain", "Late"),
    notice.held_until && h("span.tag.plain", "In quiet hours"),
  );
  return h(
    "li.notice.card",
    h(`span.emblem.${tone}`, icon(iconName)),
    h("div.about", meta, h("p.result", unitsKept(notice.text))),
  );
}
