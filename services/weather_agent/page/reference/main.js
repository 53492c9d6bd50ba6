// The API reference: /openapi.json, made readable.

import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { shell } from "../common/shell.js";
import { operationLink, operationSection } from "./operations.js";
import { prose, typeSection } from "./types.js";

const { info, paths, components } = await (await fetch("/openapi.json")).json();

const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);
const groups = [...Map.groupBy(operations, ({ tags }) => tags?.[0] ?? "Other")];
const types = Object.entries(components.schemas).sort(([one], [other]) => one.localeCompare(other));

const { main } = shell([
  h(
    "div.past",
    groups.map(([tag, members]) => [h("h2", tag), members.map(operationLink)]),
  ),
  h("a.item", { href: "#types" }, icon("code"), "Types"),
]);

const introduction = h(
  "header",
  h("h1", "API reference"),
  h(
    "p.muted",
    `${info.title} ${info.version}. For programs, the same is at `,
    h("a", { href: "/openapi.json" }, "/openapi.json"),
    ".",
  ),
  prose(info.description),
);
const sections = groups.map(([tag, members]) => [
  h("h2", tag),
  members.map((each) => operationSection(each, components.schemas)),
]);
fill(
  main,
  h(
    "div.scroller",
    h(
      "div.reference.column",
      introduction,
      sections,
      h("h2", { id: "types" }, "Types"),
      types.map(typeSection),
    ),
  ),
);

// The browser looked for the address's target before it was there.
document.getElementById(location.hash.slice(1))?.scrollIntoView();
