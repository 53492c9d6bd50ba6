// Temperature and rain, hour by hour, with the asked period marked.
// Only the curve is SVG, stretched to fit. All else is placed by percentages, so text keeps its size.

import { fill, h } from "../common/dom.js";
import { HOUR } from "../common/time.js";
import { curve } from "./curve.js";
import { percent, temperatureColour } from "./units.js";

// So that drizzle does not fill the chart, nor a steady day look like a wild one.
const LEAST_RAIN_MM = 3;
const LEAST_DEGREES = 6;
// On the day that the clocks go back.
const HOURS_A_DAY = 25;

/** `peers` are drawn next to it, and so share its scales. */
export function chart(finding, peers) {
  const { start, temperature_c, precipitation_mm } = finding.hourly;
  const hours = temperature_c.map((celsius, index) => ({
    at: Date.parse(start) + index * HOUR,
    celsius,
    mm: precipitation_mm[index],
  }));
  if (hours.filter(({ celsius }) => celsius != null).length < 2) return null;
  const scale = scaleOf(hours, peers.map(({ hourly }) => hourly).filter(Boolean));
  const plot = h(
    "div.plot",
    askedBands(finding, scale),
    ticks(hours, finding.clock, scale),
    nowLine(scale.x(Date.now())),
    curve(hours, scale),
    hours.map((hour) => hour.mm > 0 && rainBar(hour, scale)),
    figures(hours, finding, scale),
  );
  const readout = h("span.readout", { "aria-hidden": "true" });
  addScrubber(plot, readout, hours, finding, scale);
  return h("figure.chart", h("figcaption", legend(hours, finding.units), readout), plot);
}

/** Shares of the plot, from its left and from its bottom. */
function scaleOf(hours, series) {
  const all = (name) => series.flatMap((each) => each[name]).filter((value) => value != null);
  const [lowest, highest] = [Math.min(...all("temperature_c")), Math.max(...all("temperature_c"))];
  const degrees = Math.max(highest - lowest, LEAST_DEGREES);
  const wettest = Math.max(LEAST_RAIN_MM, ...all("precipitation_mm"));
  return {
    hour: 1 / hours.length,
    x: (at) => Math.min(1, Math.max(0, (at - hours[0].at) / HOUR / hours.length)),
    y: (celsius) => 0.63 + (0.4 * (celsius - (lowest + highest) / 2)) / degrees,
    rain: (mm) => (0.27 * mm) / wettest,
  };
}

const middle = (hour, scale) => percent(scale.x(hour.at + HOUR / 2));

function legend(hours, units) {
  const wettest = Math.max(...hours.map(({ mm }) => mm ?? 0));
  return h(
    "span.legend",
    h("span.of-temperature", units.symbol("temperature")),
    wettest > 0 && h("span.of-rain", `Up to ${units.figure(wettest, "rain")}/h`),
    h("span.of-asked", "Asked"),
  );
}

function askedBands({ periods, answer }, scale) {
  const bands = [];
  for (const period of periods.length ? periods : answer.periods) {
    const [from, to] = [period.start, period.end].map((iso) => scale.x(Date.parse(iso)));
    if (bands.at(-1)?.to === from) bands.at(-1).to = to;
    else if (to > from) bands.push({ from, to });
  }
  const band = ({ from, to }) =>
    h(to - from === 1 ? "div.asked.everything" : "div.asked", {
      style: { left: percent(from), width: percent(to - from) },
    });
  return bands.map(band);
}

function ticks(hours, clock, scale) {
  const every = hours.length <= HOURS_A_DAY ? 6 : hours.length <= 2 * HOURS_A_DAY ? 12 : 24;
  return hours.map(({ at }) => {
    const hour = parseInt(clock.time(at), 10);
    const label = hour === 0 && every > 6 ? clock.weekday(at) : clock.time(at);
    return hour % every === 0 && h("span.tick", { style: { left: percent(scale.x(at)) } }, h("span", label));
  });
}

const nowLine = (x) => x > 0 && x < 1 && h("span.present", { style: { left: percent(x) } }, h("span", "Now"));

const rainBar = (hour, scale) =>
  h("i.rain", {
    style: {
      left: middle(hour, scale),
      width: percent(scale.hour * 0.7),
      height: percent(scale.rain(hour.mm)),
    },
  });

/** The highest and the lowest, and on a single day every third hour that is not crowded by those. */
function figures(hours, { units }, scale) {
  const sorted = hours
    .filter(({ celsius }) => celsius != null)
    .sort((one, other) => one.celsius - other.celsius);
  const [low, high] = [sorted[0], sorted.findLast((hour) => hour.celsius === sorted.at(-1).celsius)];
  const point = (hour, side) =>
    h(`span.point.${side}`, { style: placed(hour, scale) }, h("b", units.degrees(hour.celsius)));
  const hasRoom = (hour, index) =>
    index % 3 === 1 && hour.celsius != null && [low, high].every(({ at }) => Math.abs(at - hour.at) > HOUR);
  return [
    hours.length <= HOURS_A_DAY && hours.filter(hasRoom).map((hour) => point(hour, "above.minor")),
    point(high, "above"),
    low.celsius !== high.celsius && point(low, "below"),
  ];
}

const placed = (hour, scale) => ({
  left: middle(hour, scale),
  bottom: percent(scale.y(hour.celsius)),
  "--colour": temperatureColour(hour.celsius),
});

/** An unseen slider gives the keyboard and screen readers what the pointer gets by hovering. */
function addScrubber(plot, readout, hours, { clock, units, place }, scale) {
  const cursor = h("div.cursor");
  function show(index) {
    const hour = hours[index];
    const known = [units.figure(hour.celsius, "temperature") ?? "no data", units.figure(hour.mm, "rain")];
    slider.value = index;
    slider.ariaValueText = readout.textContent = [clock.moment(hour.at), ...known]
      .filter(Boolean)
      .join(" · ");
    const line = h("i", { style: { left: middle(hour, scale) } });
    fill(cursor, line, hour.celsius != null && h("span.point", { style: placed(hour, scale) }));
  }
  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    show(
      Math.min(hours.length - 1, Math.max(0, Math.floor(((event.clientX - left) / width) * hours.length))),
    );
  }
  const hide = () => [readout, cursor].forEach((each) => fill(each));
  const showChosen = () => show(slider.valueAsNumber);
  const label = `Hour by hour in ${place.name}`;
  const slider = h("input.unseen", {
    type: "range",
    max: hours.length - 1,
    value: 0,
    "aria-label": label,
    oninput: showChosen,
    onfocus: showChosen,
    onblur: hide,
  });
  plot.append(cursor, slider);
  plot.onpointermove = plot.onpointerdown = point;
  plot.onpointerleave = (event) => event.pointerType === "mouse" && hide();
}
