// Lays out one result: a card for each place, or one for both sides of a comparison.

import { h } from "../common/dom.js";
import { chart } from "./chart.js";
import { daylight } from "./daylight.js";
import { skyHeader } from "./sky.js";
import { figureColumns, seriesOf } from "./table.js";
import { sides, tiles } from "./tiles.js";

const MOST_TILES = 16;
const MOST_DAYLIGHT_BARS = 16;

export function cards(result) {
  const all = seriesOf(result.table);
  const isTimed = all.every(({ rows }) => rows.every(({ start, from }) => start?.length && from));
  if (!all.length || !isTimed) return null;
  if (result.table.columns.some(({ key }) => key === "side")) return comparison(all, result);
  const each = all.map((series, index) => placeCard(series, index, all, result));
  const isItinerary = all.length > 1 && [result.query.stops].flat().some((stop) => stop?.when);
  if (isItinerary) return itinerary(each);
  return h(all.some(({ rows }) => rows.length > 1) ? "div.stacked" : "div.beside", each);
}

const card = (name, ...parts) => h("div.weather.card", { role: "group", "aria-label": name }, parts);
const heading = (name, when) => h("header.plain", name && h("h3", name), h("p.muted", when));

const itinerary = (stops) =>
  h(
    "ol.itinerary",
    { "aria-label": "Itinerary" },
    stops.map((stop) => h("li", stop)),
  );

function comparison(all, result) {
  const columns = figureColumns(result.table);
  const title = columns.map(({ label }) => label).join(", ");
  const places = [...new Set(all.map(({ place }) => place))].join(" and ");
  const drawing = all.every(({ rows }) => rows.length === 1) ? sides : chart;
  return card(title, heading(title, places), drawing(all, columns, result));
}

function placeCard(series, index, all, result) {
  const { name, rows } = series;
  const columns = figureColumns(result.table);
  const hourly = result.hourly ? seriesOf(result.hourly) : [];
  const hours = hourly.length === all.length ? hourly[index] : null;
  const hourlyChart = hours?.rows.length > 1 && chart([hours], figureColumns(result.hourly), result, hourly);
  const hasSun = columns.some(({ key }) => key === "sunrise") && rows.length <= MOST_DAYLIGHT_BARS;
  const top = heading(name, result.clock.span(rows[0], rows.at(-1)));
  if (hasSun) return card(name, top, daylight(rows, columns, result.clock));
  if (rows.length > 1) {
    const hasTiles = rows.length <= MOST_TILES;
    const drawn = (rows.length === 2 && hourlyChart) || chart([series], columns, result, all);
    return card(name, top, hasTiles && tiles(series, columns, result), drawn);
  }
  // A single hour has more figures in the hourly table than in the main one.
  const isOneHour = hours?.rows.length === 1;
  const header = isOneHour
    ? skyHeader(hours, figureColumns(result.hourly), result)
    : skyHeader(series, columns, result);
  return card(name, header, hourlyChart);
}
