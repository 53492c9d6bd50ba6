// Reads a chart's figures at one time. An unseen slider gives the keyboard what the pointer gets by hovering.

import { fill, h } from "../common/dom.js";
import { figure, percent } from "./table.js";

/** Gives the element that the figures are shown in. */
export function addScrubber(plots, series, columns, axis, clock) {
  const { name, rows } = series[0];
  const [cursor, readout] = [h("i.cursor", { hidden: true }), h("p.readout", { "aria-hidden": "true" })];

  function show(index) {
    const figures = series.flatMap((each) =>
      columns.map(({ key, label, unit }) => {
        const value = figure(each.rows[index]?.values[key], unit) ?? "no data";
        return `${series.length > 1 ? each.name : label} ${value}`;
      }),
    );
    slider.value = index;
    slider.ariaValueText = readout.textContent = [clock.moment(rows[index].start), ...figures].join(" · ");
    cursor.style.left = percent(axis.middle(rows[index]));
    cursor.hidden = false;
  }
  function showNearest(event) {
    const { left, width } = plots.getBoundingClientRect();
    const distances = rows.map((row) => Math.abs(axis.middle(row) - (event.clientX - left) / width));
    show(distances.indexOf(Math.min(...distances)));
  }
  function hide() {
    cursor.hidden = true;
    fill(readout);
  }
  const showChosen = () => show(slider.valueAsNumber);
  const slider = h("input.unseen", {
    type: "range",
    max: rows.length - 1,
    value: 0,
    "aria-label": `Read the chart of ${name}`,
    oninput: showChosen,
    onfocus: showChosen,
    onblur: hide,
  });
  plots.append(cursor, slider);
  plots.onpointermove = plots.onpointerdown = showNearest;
  plots.onpointerleave = (event) => event.pointerType === "mouse" && hide();
  return readout;
}
