// Labels for the times in a table. A cell is read by its own clock, which is that of its place.

const DAY = 86_400_000;
const NEAR = 60 * DAY;

/** A cell's date and time of day as if they were in UTC, so that no time zone has to be applied. */
export const wallTime = (cell) => Date.parse(cell.includes("T") ? `${cell.slice(0, 16)}Z` : cell);

/** A moment as a cell would give it in that zone. Swedish is the locale that writes dates the ISO way. */
export const inZone = (moment, timeZone) =>
  new Date(moment).toLocaleString("sv", { timeZone }).replace(" ", "T");

/** `hours` is 12 or 24, as in the answer's text. */
export function clockOf(hours = 24) {
  const format = (options) => {
    const formatter = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
    return (cell) => (wallTime(cell) ? formatter.format(wallTime(cell)).replace(",", "") : cell);
  };
  const hourParts =
    hours === 12 ? { hour: "numeric", hourCycle: "h12" } : { hour: "2-digit", hourCycle: "h23" };
  const time = format({ ...hourParts, minute: "2-digit" });
  const weekday = format({ weekday: "short" });
  const date = format({ day: "numeric", month: "short" });
  const monthAndYear = format({ month: "short", year: "numeric" });
  const year = (cell) => (Math.abs(wallTime(cell) - Date.now()) < NEAR ? "" : ` ${cell.slice(0, 4)}`);
  const day = (cell) =>
    cell.length < 10 ? monthAndYear(cell) : `${weekday(cell)} ${date(cell)}${year(cell)}`;
  const moment = (cell) => (cell.includes("T") ? `${day(cell)}, ${time(cell)}` : day(cell));

  /** From the start of one row to the end of another. */
  function span({ start }, last) {
    const end = last.end ?? last.start;
    if (end === start) return moment(start);
    if (start.includes("T00:00") && wallTime(end) - wallTime(start) === DAY) return day(start);
    const isShort = end.includes("T") && wallTime(end) - wallTime(start) <= DAY;
    return `${moment(start)} to ${isShort ? time(end) : moment(end)}`;
  }
  return { time, weekday, date, month: format({ month: "short" }), day, moment, span };
}
