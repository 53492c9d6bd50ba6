// The head of a card: the weather now, or of one period, on a sky that looks like it.

import { h, sentenceCase } from "../common/dom.js";
import { HOUR } from "../common/time.js";
import { isDark, picture } from "./pictures.js";

const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

export function isNightly(place, period) {
  const [start, end] = [Date.parse(period.start), Date.parse(period.end)];
  return end - start <= 12 * HOUR && isDark(place, (start + end) / 2);
}

export function currentSky({ current, place, clock, units }) {
  const from =
    current.wind_from_degrees == null ? "" : ` ${COMPASS[Math.round(current.wind_from_degrees / 45) % 8]}`;
  const wind = units.figure(current.wind_kmh, "speed");
  return sky(
    place,
    `${clock.moment(current.at)} local time`,
    current.condition,
    isDark(place, Date.parse(current.at)),
    {
      temperature: current.temperature_c != null && [
        units.degrees(current.temperature_c),
        h("small", units.symbol("temperature").slice(1)),
      ],
      facts: {
        "Feels like": units.degrees(current.feels_like_c),
        Wind: wind && wind + from,
        Gusts: units.figure(current.gusts_kmh, "speed"),
        Humidity: units.figure(current.humidity_percent, "percent"),
      },
    },
  );
}

export function outlookSky({ periods: [period], place, clock, units }) {
  const [high, low] = [units.degrees(period.high_c), units.degrees(period.low_c)];
  const fall = period.snowfall_cm
    ? { Snow: units.figure(period.snowfall_cm, "snow") }
    : { Rain: units.figure(period.precipitation_mm, "rain") };
  const when = clock.span(period) + (period.is_complete ? "" : " (some hours are missing)");
  return sky(place, when, period.condition, isNightly(place, period), {
    temperature: high && [high, low && low !== high && h("small", ` / ${low}`)],
    facts: {
      ...fall,
      Chance: units.figure(period.precipitation_chance_percent, "percent"),
      Wind: units.figure(period.wind_kmh, "speed"),
      Gusts: units.figure(period.gusts_kmh, "speed"),
    },
  });
}

function sky(place, when, condition, isNight, { temperature, facts }) {
  const known = Object.entries(facts).filter(([, value]) => value);
  return h(
    "header.sky",
    { "data-condition": condition, "data-night": isNight },
    h("div.where", h("h3", place.label), h("p", when)),
    h(
      "div.now",
      picture(condition, isNight),
      h("div", h("p.temperature", temperature), condition && h("p", sentenceCase(condition))),
    ),
    h(
      "dl.facts",
      known.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    ),
  );
}
