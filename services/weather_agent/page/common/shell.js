// The frame of both pages: a sidebar, which on a phone is a drawer, beside the main part.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { remembered } from "./storage.js";

export const theme = remembered("theme");

export function applyTheme() {
  document.documentElement.style.colorScheme = theme.get() ?? "";
}

const brand = () =>
  h("a.brand", { href: "/#/" }, h("img", { src: "/page/icon.svg", alt: "" }), "Weather agent");

export function shell(contents) {
  applyTheme();
  const closeOnLink = (event) => event.target.closest("a") && drawer.togglePopover(false);
  const drawer = h(
    "nav.sidebar",
    { id: "menu", popover: true, "aria-label": "Menu", onclick: closeOnLink },
    h("header", brand()),
    contents,
  );
  const opener = h(
    "button.quiet.square",
    { popovertarget: "menu", "aria-label": "Open the menu" },
    icon("menu"),
  );
  const bar = h("header.topbar", opener, brand());
  const main = h("main", { tabindex: -1 });
  const skip = h("button.skip", { onclick: () => main.focus() }, "Skip the menu");
  document.body.append(skip, bar, drawer, main);
  return { main, badge: (make) => [bar, drawer.firstChild].forEach((header) => header.append(make())) };
}
