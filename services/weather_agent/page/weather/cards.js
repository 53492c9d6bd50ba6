// A card for each place, with whatever its figures allow. The places of one step stand side by side.

import { h } from "../common/dom.js";
import { HOUR } from "../common/time.js";
import { chart } from "./chart.js";
import { comparison } from "./comparison.js";
import { dayCards } from "./days.js";
import { currentSky, outlookSky } from "./sky.js";

export function weatherCards(findings) {
  return findings.map((places) => {
    const cards = places.map((finding) => card(finding, places)).filter(Boolean);
    const needsWidth = places.some(({ periods }) => periods.length > 2);
    return cards.length > 0 && h(needsWidth ? "div.stacked" : "div.beside", cards);
  });
}

function card(finding, peers) {
  const parts = [top(finding), finding.hourly && chart(finding, peers)].filter(Boolean);
  return parts.length > 0 && h("section.weather.card", { "aria-label": finding.place.label }, parts);
}

function top(finding) {
  const { current, periods, hourly, place, clock } = finding;
  if (finding.comparison) return comparison(finding);
  if (current) return currentSky(finding);
  if (periods.length === 1) return outlookSky(finding);
  const heading = (span) => h("header.plain", h("h3", place.label), h("p.muted", clock.span(span)));
  if (periods.length)
    return [heading({ start: periods[0].start, end: periods.at(-1).end }), dayCards(finding)];
  // Of a long stretch, only the first days are drawn.
  return (
    hourly &&
    heading({ start: hourly.start, end: Date.parse(hourly.start) + hourly.temperature_c.length * HOUR })
  );
}
