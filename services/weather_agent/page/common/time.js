// When things happened, by the browser's clock.

import { h } from "./dom.js";

export const HOUR = 3_600_000;
const SPANS = [
  ["day", 24 * HOUR],
  ["hour", HOUR],
  ["minute", HOUR / 60],
];
const relative = new Intl.RelativeTimeFormat("en");

function age(iso) {
  const ahead = Date.parse(iso) - Date.now();
  const [unit, size] = SPANS.find(([, each]) => Math.abs(ahead) >= each) ?? [];
  if (unit) return relative.format(Math.round(ahead / size), unit);
  return ahead > 2000 ? "in under a minute" : "just now";
}

export const ago = (iso) => h("time.age", { datetime: iso, title: new Date(iso).toLocaleString() }, age(iso));

export function keepTimesFresh() {
  const refresh = (element) => (element.textContent = age(element.dateTime));
  setInterval(() => document.querySelectorAll("time.age").forEach(refresh), 15_000);
}

export const duration = (milliseconds) =>
  milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

function dayOf(iso) {
  const midnight = (moment) => new Date(moment).setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(Date.now()) - midnight(iso)) / (24 * HOUR));
  return ["Today", "Yesterday"][daysAgo] ?? new Date(iso).toLocaleDateString("en-GB", { dateStyle: "full" });
}

/** Pairs of a day's name and its items, in the order given. */
export const byDay = (items, timeOf) => [...Map.groupBy(items, (item) => dayOf(timeOf(item)))];
