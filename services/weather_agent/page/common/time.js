// Weather is shown in its place's own time, and everything else as an age.

import { h } from "./dom.js";

export const HOUR = 3_600_000;
const NEAR = 60 * 24 * HOUR;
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

/** Words for moments, given as ISO text or as milliseconds, in one time zone. */
export function clockOf(timeZone) {
  const format = (options) => {
    const formatter = new Intl.DateTimeFormat("en-GB", { timeZone, ...options });
    return (moment) => formatter.format(new Date(moment)).replace(",", "");
  };
  const time = format({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  const weekday = format({ weekday: "short" });
  const isWholeDays = ({ start, end }) => time(start) === "00:00" && time(end) === "00:00";
  const near = { weekday: "long", day: "numeric", month: "long" };
  const day = (at) =>
    format(Math.abs(new Date(at) - Date.now()) < NEAR ? near : { ...near, year: "numeric" })(at);
  function span(period) {
    const [first, last] = [day(period.start), day(new Date(period.end) - 1)];
    if (isWholeDays(period)) return first === last ? first : `${first} to ${last}`;
    const isLong = new Date(period.end) - new Date(period.start) > 24 * HOUR;
    return `${first}, ${time(period.start)} to ${isLong ? `${day(period.end)}, ` : ""}${time(period.end)}`;
  }
  const moment = (at) => `${weekday(at)} ${time(at)}`;
  return { time, weekday, date: format({ day: "numeric", month: "short" }), moment, span };
}
