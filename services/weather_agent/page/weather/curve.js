// The temperature curve, coloured by how warm it is, and broken where an hour is missing.

import { svg } from "../common/dom.js";
import { HOUR } from "../common/time.js";
import { temperatureColour } from "./units.js";

let curves = 0;

export function curve(hours, scale) {
  const id = `warmth-${++curves}`;
  const known = hours.filter(({ celsius }) => celsius != null);
  const x = ({ at }) => scale.x(at + HOUR / 2);
  const stops = known.map((hour) =>
    svg("stop", { offset: x(hour), "stop-color": temperatureColour(hour.celsius) }),
  );
  const runs = unbroken(known).map((run) =>
    run.map((hour) => [100 * x(hour), 100 - 100 * scale.y(hour.celsius)]),
  );
  const area = (points) => `${smooth(points)}V100H${points[0][0]}z`;
  const layer = (name, ...children) =>
    svg(
      `svg.${name}`,
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      children,
    );
  return [
    layer("under", svg("path", { d: runs.map(area).join(""), fill: `url(#${id})` })),
    layer(
      "curve",
      svg("linearGradient", { id, gradientUnits: "userSpaceOnUse", x2: 100 }, stops),
      svg("path", { d: runs.map(smooth).join(""), stroke: `url(#${id})` }),
    ),
  ];
}

function unbroken(hours) {
  const runs = [];
  for (const hour of hours) {
    if (runs.at(-1)?.at(-1).at === hour.at - HOUR) runs.at(-1).push(hour);
    else runs.push([hour]);
  }
  return runs;
}

/** Bends round each point towards the next, so it never shows a temperature beyond those given. */
function smooth(points) {
  const bends = points.map(([x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [x, y];
    return `Q${x} ${y} ${(x + nextX) / 2} ${(y + nextY) / 2}`;
  });
  return `M${points[0].join(" ")}${bends.join("")}`;
}
