// Picks out of an answer's steps the figures that are worth drawing.

import { clockOf } from "../common/time.js";
import { unitsOf } from "./units.js";

const overlap = (one, other) =>
  Date.parse(one.start) < Date.parse(other.end) && Date.parse(other.start) < Date.parse(one.end);

/** A list for each tool step, with an entry for each of its places that the answer is about. */
export function findingsOf(answer) {
  const steps = answer.steps.filter(
    ({ kind, data }) => kind === "tool" && data.units && Array.isArray(data.places),
  );
  const distinct = new Map(steps.map((step) => [JSON.stringify(step.data), step]));
  return [...distinct.values()].map((step) =>
    step.data.places.flatMap((figures) => finding(figures, step, answer)),
  );
}

function finding(figures, step, answer) {
  const place = answer.places.find(({ label }) => label === figures.place);
  if (!place) return [];
  // Air and sea have periods too, but without the weather.
  const periods = figures.found
    ? [figures.found]
    : (figures.periods ?? []).filter((each) => "condition" in each);
  // A first guess that the model set aside is among the steps, but only its warnings still count.
  const isUsed =
    !periods.length || periods.some((each) => answer.periods.some((used) => overlap(each, used)));
  const about = {
    place,
    answer,
    asked: step.arguments,
    clock: clockOf(place.timezone),
    units: unitsOf(step.data.units, step.data.unit_choice),
  };
  return [{ ...(isUsed ? { ...figures, periods } : { alerts: figures.alerts, periods: [] }), ...about }];
}
