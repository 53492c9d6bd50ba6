// All that is drawn under an answer's text.

import { path, send } from "../client/api.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { alertBanners } from "./alerts.js";
import { cards } from "./cards.js";
import { checkList } from "./checks.js";
import { clockOf } from "./clock.js";
import { tableDetails } from "./grid.js";
import { resultsOf } from "./results.js";

export function drawing(answer) {
  const results = resultsOf(answer);
  const clock = clockOf(answer.steps.find(({ data }) => data.unit_choice)?.data.unit_choice.clock);
  const save = h("button.small", { onclick: () => saveCsv(answer.id) }, icon("download"), "Save as CSV");
  // A comparison's figure can be an average for each day, which only its sentence says.
  const isComparison = results.some(({ query }) => query.ask === "compare" || query.than);
  return [
    alertBanners(answer),
    !isComparison && checkList(answer.checks ?? [], clock),
    results.map(cards),
    results.length > 0 && h("div.tables", h("div", results.map(tableDetails)), save),
  ];
}

/** A plain link could not send the user's key. */
async function saveCsv(id) {
  const response = await send("GET", path`/v1/questions/${id}?format=csv`);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: "weather.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
