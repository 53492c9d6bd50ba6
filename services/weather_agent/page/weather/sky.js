// The head of a card with a single row: its figures, on a sky that looks like the weather.

import { h, svg } from "../common/dom.js";
import { HOUR } from "../common/time.js";
import { isDark, picture } from "./pictures.js";
import { cellText } from "./table.js";

/** The condition in a row's period, and whether that is at night. */
export function skyOf(label, row, { skies, places }) {
  const isThen = ({ start, isNow }) =>
    isNow || (row.end ? Date.parse(start) === row.from : start.startsWith(row.start));
  const sky = skies.find((each) => each.place === label && isThen(each));
  const place = places.find((each) => each.label === label);
  const isNight = Boolean(place) && row.to - row.from <= 12 * HOUR && isDark(place, (row.from + row.to) / 2);
  return { ...sky, isNight };
}

/** It points the way that the wind blows. */
export const windArrow = (degrees) =>
  svg(
    "svg.arrow",
    { viewBox: "0 0 16 16", "aria-hidden": "true", style: { rotate: `${degrees}deg` } },
    svg("path", { d: "M8 2v12M4 10l4 4 4-4" }),
  );

/** The high comes before the low, as people expect it. */
export const highFirst = (columns) =>
  columns.map((column) => {
    const [, measure, side] = /^(.*)_(low|high)$/.exec(column.key) ?? [];
    return columns.find(({ key }) => key === `${measure}_${side === "low" ? "high" : "low"}`) ?? column;
  });

export function skyHeader({ name, place, rows: [row] }, columns, result) {
  const { condition, isNight, isNow, start } = skyOf(place, row, result);
  const text = (column) => cellText(column, row.values[column.key], result.clock);
  const [first, ...others] = highFirst(columns).filter(text);
  const fact = (column) =>
    h(
      "div",
      h("dt", column.label),
      h("dd", column.key === "wind_direction" && windArrow(row.values[column.key]), text(column)),
    );
  return h(
    "header.sky",
    { "data-condition": condition, "data-night": Boolean(condition) && isNight },
    h("div.where", h("h3", name), h("p", isNow ? result.clock.moment(start) : result.clock.span(row, row))),
    h(
      "div.now",
      condition && picture(condition, isNight),
      first && h("div", h("p.headline", text(first)), h("p", first.label)),
    ),
    others.length > 0 && h("dl.facts", others.map(fact)),
  );
}
