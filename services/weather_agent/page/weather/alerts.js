// Official warnings, in their issuers' own words.

import { h, sentenceCase } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { clockOf, inZone } from "./clock.js";
import { placesIn } from "./results.js";

/** A warning counts even if it came with a first guess that the model set aside. */
export function alertBanners({ steps, places }) {
  const all = steps.flatMap(({ data }) =>
    placesIn(data).flatMap(({ place: label, alerts = [] }) => {
      const place = places.find((each) => each.label === label);
      return place ? alerts.map((alert) => ({ alert, place, clock: clockOf(data.unit_choice?.clock) })) : [];
    }),
  );
  const distinct = new Map(
    all.map((each) => [`${each.place.label} ${each.alert.id} ${each.alert.event}`, each]),
  );
  return [...distinct.values()].map(banner);
}

function banner({ alert, place, clock }) {
  const local = (moment) => clock.moment(inZone(moment, place.timezone));
  const when = [alert.starts && `from ${local(alert.starts)}`, alert.ends && `until ${local(alert.ends)}`];
  const where = [place.area?.name ?? place.name, when.filter(Boolean).join(" ")].filter(Boolean).join(", ");
  const summary = h(
    "summary",
    icon("warning"),
    h("span.what", h("b", alert.event), h("span", where)),
    alert.severity !== "unknown" && h("span.severity", sentenceCase(alert.severity)),
    icon("chevron"),
  );
  const paragraphs = [alert.description, alert.instruction]
    .filter(Boolean)
    .map((text) => h("p", { dir: "auto" }, text));
  const issuer = h("p.muted", [alert.sender, alert.areas.join("; ")].filter(Boolean).join(" · "));
  return h("details.alert", { "data-severity": alert.severity }, summary, h("div", paragraphs, issuer));
}
