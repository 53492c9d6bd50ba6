// A small picture of each condition, put together from a sun or moon, a cloud and what falls from it.

import { svg } from "../common/dom.js";

const SHAPES = {
  sun: "M15 24a9 9 0 1 0 18 0 9 9 0 1 0-18 0",
  rays: "M24 6v4M24 38v4M6 24h4M38 24h4M11.3 11.3l2.8 2.8M33.9 33.9l2.8 2.8M11.3 36.7l2.8-2.8M33.9 14.1l2.8-2.8",
  moon: "M22 10a14 14 0 1 0 16 17 11.5 11.5 0 0 1-16-17z",
  cloud: "M14 33a8 8 0 0 1-1-15.9 11 11 0 0 1 21.2 2A7 7 0 0 1 34.5 33z",
  mist: "M10 38h22M17 43h21",
  bolt: "M25 26l-7 11h5l-2 9 9-12h-5l3-8z",
};
const shape = (name, transform) => svg(`path.${name}`, { d: SHAPES[name], transform });
const drops = (length, ...across) =>
  across.map((x) => svg("path.drop", { d: `M${x} 37.5l${-length / 3} ${length}` }));
const flakes = (...across) =>
  across.map((x, index) => svg("circle.flake", { cx: x, cy: 39 + (index % 2) * 4, r: 2 }));
const light = (isNight, transform) =>
  (isNight ? ["moon"] : ["sun", "rays"]).map((name) => shape(name, transform));
const PEEKING = "translate(15 -2) scale(.7)";

const PICTURES = {
  clear: (isNight) => light(isNight),
  mostly_clear: (isNight) => [
    light(isNight, "translate(4 -1) scale(.92)"),
    shape("cloud", "translate(0 21) scale(.62)"),
  ],
  partly_cloudy: (isNight) => [light(isNight, PEEKING), shape("cloud", "translate(-2 6)")],
  overcast: () => [shape("cloud", "translate(17 4) scale(.7)"), shape("cloud", "translate(-2 5)")],
  fog: () => [shape("cloud"), shape("mist")],
  drizzle: () => [shape("cloud"), drops(2, 17, 25, 33)],
  showers: (isNight) => [
    light(isNight, PEEKING),
    shape("cloud", "translate(-1 3) scale(.92)"),
    drops(6, 18, 27),
  ],
  rain: () => [shape("cloud"), drops(6, 17, 25, 33)],
  heavy_rain: () => [shape("cloud"), drops(8, 14, 21, 28, 35)],
  sleet: () => [shape("cloud"), drops(6, 17, 33), flakes(24)],
  snow: () => [shape("cloud"), flakes(16, 24, 32)],
  heavy_snow: () => [shape("cloud"), flakes(12, 18, 24, 30, 36)],
  freezing_rain: () => [shape("cloud"), drops(6, 25), flakes(16), flakes(32)],
  thunderstorm: () => [shape("cloud"), drops(6, 14, 35), shape("bolt")],
};

/** An unknown condition gets an empty picture, not a fair one. */
export const picture = (condition, isNight = false) =>
  svg("svg.picture", { viewBox: "0 0 48 48", "aria-hidden": "true" }, PICTURES[condition]?.(isNight));

/** Whether the sun is below the horizon, to within half an hour or so. */
export function isDark({ latitude, longitude }, milliseconds) {
  const [days, radians, turn] = [milliseconds / 86_400_000, Math.PI / 180, 2 * Math.PI];
  const declination = -23.44 * radians * Math.cos((turn * (days + 10)) / 365.2422);
  const fromNoon = turn * (days - 0.5) + longitude * radians;
  return Math.cos(fromNoon) < -Math.tan(latitude * radians) * Math.tan(declination);
}
