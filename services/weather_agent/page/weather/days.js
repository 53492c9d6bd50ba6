// A small card for each day, or part of a day, with its temperatures on a scale that all of them share.

import { h, sentenceCase } from "../common/dom.js";
import { HOUR } from "../common/time.js";
import { picture } from "./pictures.js";
import { isNightly } from "./sky.js";
import { percent, temperatureColour } from "./units.js";

const FEW = 3;

export function dayCards(finding) {
  const known = finding.periods.flatMap((each) => [each.low_c, each.high_c]).filter((each) => each != null);
  const [lowest, highest] = [Math.min(...known), Math.max(...known)];
  const share = (celsius) => (celsius - lowest) / (highest - lowest || 1);
  const cards = finding.periods.map((period) => dayCard(period, finding, share));
  return h(
    cards.length > FEW ? "ol.days" : "ol.days.few",
    { tabindex: 0, "aria-label": "Period by period" },
    cards,
  );
}

function dayCard(period, { place, clock, units }, share) {
  const length = Date.parse(period.end) - Date.parse(period.start);
  const isDay = clock.time(period.end) === "00:00" && length > 6 * HOUR;
  const condition = period.condition ? sentenceCase(period.condition) : "No data";
  const fall = period.snowfall_cm
    ? units.figure(period.snowfall_cm, "snow")
    : period.precipitation_mm > 0 && units.figure(period.precipitation_mm, "rain");
  return h(
    "li",
    { title: `${clock.span(period)}: ${condition}${period.is_complete ? "" : " (some hours are missing)"}` },
    h(
      "p.when",
      h("b", clock.weekday(period.start)),
      h("span", isDay ? clock.date(period.start) : clock.time(period.start)),
    ),
    picture(period.condition, isNightly(place, period)),
    h("span.condition", condition),
    h("b.high", units.degrees(period.high_c) ?? "–"),
    h("span.range", period.high_c != null && period.low_c != null && rangeBar(period, share)),
    h("span.low", length > HOUR && (units.degrees(period.low_c) ?? "–")),
    h("span.fall", fall),
  );
}

function rangeBar({ low_c, high_c }, share) {
  const style = {
    "--from": percent(share(low_c)),
    "--to": percent(share(high_c)),
    "--cold": temperatureColour(low_c),
    "--warm": temperatureColour(high_c),
  };
  return h("i", { style });
}
