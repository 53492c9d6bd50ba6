// One figure for two places, or for two times, side by side.

import { h, sentenceCase } from "../common/dom.js";
import { percent, temperatureColour } from "./units.js";

const FIGURES = {
  high_c: ["Average high", "temperature"],
  precipitation_mm: ["Precipitation", "rain"],
  wind_kmh: ["Wind", "speed"],
  cloud_percent: ["Cloud cover", "percent"],
};
// A temperature has no natural zero, so its bars start this far below the lower one.
const DEGREES_BELOW = 10;

export function comparison(finding) {
  const { figure, first, second } = finding.comparison;
  if (!FIGURES[figure] || first == null || second == null) return null;
  const [title, quantity] = FIGURES[figure];
  const floor = quantity === "temperature" ? Math.min(first, second) - DEGREES_BELOW : 0;
  const side = (label, value) => {
    const style = {
      width: percent((value - floor) / (Math.max(first, second) - floor || 1)),
      background: quantity === "temperature" ? temperatureColour(value) : "var(--rain)",
    };
    return h(
      "div",
      h("dt", label),
      h("dd", h("b", finding.units.figure(value, quantity)), h("span.bar", h("i", { style }))),
    );
  };
  const [about, one, other] = labels(finding);
  return [
    h("header.plain", h("h3", title), h("p.muted", about)),
    h("dl.comparison", side(one, first), side(other, second)),
  ];
}

function labels({ asked, place, answer }) {
  const when = sentenceCase(asked.when ?? "today");
  if (asked.than) return [place.label, when, sentenceCase(asked.than)];
  const last = [asked.places ?? asked.stops].flat().at(-1);
  const name = last?.place ?? last;
  return [
    when,
    place.label,
    answer.places.find((each) => each.asked === name && each !== place)?.label ?? name,
  ];
}
