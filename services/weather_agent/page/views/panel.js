// What the views other than a conversation have in common.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";

export const panel = (title, purpose, ...contents) =>
  h("div.scroller", h("section.panel.column", h("header", h("h1", title), h("p.muted", purpose)), contents));

export const nothingYet = (iconName, ...words) => h("div.nothing", icon(iconName), h("p", words));

/** Says that a list is narrowed to one watch, and leads back to all of it. */
export const onlyWatch = (id, href) => id && h("p.said", `Only watch ${id}. `, h("a", { href }, "Show all"));
