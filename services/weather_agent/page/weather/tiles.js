// A few rows, each written out: the days of a forecast, the tides, or the two sides of a comparison.

import { h } from "../common/dom.js";
import { picture } from "./pictures.js";
import { highFirst, skyOf, windArrow } from "./sky.js";
import { cellText } from "./table.js";

const MOST_FIGURES = 4;

export function tiles({ place, rows }, allColumns, result) {
  const columns = highFirst(allColumns.filter(({ key }) => !/_p\d0$/.test(key))).slice(0, MOST_FIGURES);
  const tile = (row) => {
    const { condition, isNight } = skyOf(place, row, result);
    const figures = columns.map((column) => tileFigure(column, row.values[column.key], result.clock));
    return h("li", when(row, result.clock), condition && picture(condition, isNight), figures);
  };
  // Up to eight on a line, and lines of equal length.
  const across = Math.ceil(rows.length / Math.ceil(rows.length / 8));
  return [
    h("ol.days", { style: { "--across": across, "--narrow": Math.min(rows.length, 4) } }, rows.map(tile)),
    h("p.key", { "aria-hidden": "true" }, columns.map(({ label }) => label).join(" · ")),
  ];
}

function when({ start }, clock) {
  if (start.length < "2027-01-01".length) return h("p.when", h("b", clock.month(start)), start.slice(0, 4));
  return h(
    "p.when",
    h("b", clock.weekday(start)),
    start.includes("T") ? clock.time(start) : clock.date(start),
  );
}

const tileFigure = (column, value, clock) =>
  h(
    "p.figure",
    { title: column.label },
    h("span.unseen", `${column.label}: `),
    column.key === "wind_direction" && value != null && windArrow(value),
    cellText(column, value, clock) ?? "–",
  );

export function sides(all, columns, { clock }) {
  const side = ({ name, rows: [{ values }] }) =>
    h(
      "div",
      h("dt", name),
      columns.map((column) => h("dd", cellText(column, values[column.key], clock) ?? "–")),
    );
  return h("dl.comparison", all.map(side));
}
