// A result's table in full, behind a button.

import { h, plural } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { figure } from "./table.js";

export function tableDetails({ table, clock }) {
  // A year for twenty places is thousands of rows, so they are made only when they are wanted.
  const ontoggle = () => details.children.length === 1 && details.append(grid(table, clock));
  const summary = h("summary", `Table, ${plural(table.rows.length, "row")}`, icon("chevron"));
  const details = h("details.rows-in-full", { ontoggle }, summary);
  return details;
}

function grid({ columns, rows }, clock) {
  const text = ({ kind = "number" }, value) =>
    value == null
      ? "–"
      : kind === "time"
        ? clock.moment(String(value))
        : kind === "number"
          ? figure(value)
          : String(value);
  const head = ({ label, unit }) => h("th", { scope: "col" }, unit ? `${label} (${unit})` : label);
  const row = (cells) =>
    h(
      "tr",
      columns.map((column, index) => h("td", text(column, cells[index]))),
    );
  return h(
    "div.grid",
    { tabindex: 0 },
    h("table", h("thead", h("tr", columns.map(head))), h("tbody", rows.map(row))),
  );
}
