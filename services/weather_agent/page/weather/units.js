// Figures arrive metric. This shows them in the units, and with the rounding, of the answer's text.

// The symbol, the decimals, and the conversion from metric.
const METRIC = {
  temperature: ["°C", 0],
  speed: ["km/h", 0],
  rain: ["mm", 1],
  snow: ["cm", 1],
  percent: ["%", 0],
};
const IMPERIAL = {
  ...METRIC,
  temperature: ["°F", 0, (celsius) => celsius * 1.8 + 32],
  speed: ["mph", 0, (kmh) => kmh / 1.609344],
  rain: ["in", 2, (mm) => mm / 25.4],
  snow: ["in", 1, (cm) => cm / 2.54],
};

// Degrees Celsius, and the colour that stands for them.
const COLOURS = [
  [-20, "#a78bfa"],
  [-5, "#6690f7"],
  [4, "#3db4ee"],
  [11, "#45cdb0"],
  [18, "#f5c63c"],
  [26, "#fb923c"],
  [36, "#f0524f"],
];

// Where each Beaufort force starts, in m/s.
const FORCES = [0.3, 1.6, 3.4, 5.5, 8, 10.8, 13.9, 17.2, 20.8, 24.5, 28.5, 32.7];
const SPEEDS = {
  "km/h": METRIC.speed,
  mph: IMPERIAL.speed,
  "m/s": ["m/s", 1, (kmh) => kmh / 3.6],
  kn: ["kn", 0, (kmh) => kmh / 1.852],
  Bft: ["Bft", 0, (kmh) => FORCES.filter((start) => kmh / 3.6 >= start - 0.05).length],
};

/** An answer that was stored with only a system has no `choice`. */
export function unitsOf(system, choice) {
  const table = { ...(system === "imperial" ? IMPERIAL : METRIC) };
  if (choice) {
    const { rain, snow } = choice.rain === "in" ? IMPERIAL : METRIC;
    Object.assign(table, { rain, snow, speed: SPEEDS[choice.wind] });
  }
  function number(value, quantity) {
    const [, decimals, convert = Number] = table[quantity];
    // A little rain is not none.
    const shown = decimals && value > 0 ? Math.max(convert(value), 10 ** -decimals) : convert(value);
    const options = {
      maximumFractionDigits: shown < 10 ? decimals : 0,
      roundingMode: "halfEven",
      signDisplay: "negative",
    };
    return shown.toLocaleString("en", options).replace("-", "−");
  }
  const symbol = (quantity) => table[quantity][0];
  const withSymbol = (value, quantity) =>
    `${number(value, quantity)}${quantity === "percent" ? "" : " "}${symbol(quantity)}`;
  // An unknown figure gives null, so that it is left out and never passes for zero.
  return {
    symbol,
    degrees: (value) => (value == null ? null : `${number(value, "temperature")}°`),
    figure: (value, quantity) => (value == null ? null : withSymbol(value, quantity)),
  };
}

export function temperatureColour(celsius) {
  const above = COLOURS.findIndex(([degrees]) => degrees >= celsius);
  if (above <= 0) return COLOURS.at(above)[1];
  const [[from, colder], [to, warmer]] = COLOURS.slice(above - 1);
  return `color-mix(in oklab, ${colder}, ${warmer} ${percent((celsius - from) / (to - from))})`;
}

export const percent = (share) => `${(share * 100).toFixed(2)}%`;
