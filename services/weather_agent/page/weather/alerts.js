// Official warnings, in their issuers' own words.

import { h, sentenceCase } from "../common/dom.js";
import { icon } from "../common/icons.js";

export function alertBanners(findings) {
  const all = findings
    .flat()
    .flatMap((finding) => (finding.alerts ?? []).map((alert) => ({ alert, ...finding })));
  const distinct = new Map(
    all.map((each) => [`${each.place.label} ${each.alert.id} ${each.alert.event}`, each]),
  );
  return [...distinct.values()].map(banner);
}

function banner({ alert, place, clock }) {
  const when = [
    alert.starts && `from ${clock.moment(alert.starts)}`,
    alert.ends && `until ${clock.moment(alert.ends)}`,
  ];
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
