// The frame of the page: a sidebar, which on a phone is a drawer, beside the main part.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { remembered } from "./storage.js";

export const theme = remembered("theme");

export function applyTheme() {
  document.documentElement.style.colorScheme = theme.get() ?? "";
}

const brand = () =>
  h("a.brand", { href: "/#/" }, h("img", { src: "/page/icon.svg", alt: "" }), "Weather agent");

/** `messages` get a strip of their own above the view, so that they cover nothing. */
export function shell(contents, messages) {
  applyTheme();
  function setOpen(isOpen) {
    if (isOpen === frame.inert) return;
    frame.inert = isOpen;
    document.body.classList.toggle("menu-open", isOpen);
    (isOpen ? drawer.querySelector("a") : opener).focus();
  }
  const onclick = (event) => event.target.closest("a") && setOpen(false);
  function onkeydown(event) {
    if (event.key !== "Escape" || !frame.inert) return;
    event.stopPropagation();
    setOpen(false);
  }
  const drawer = h(
    "nav.sidebar",
    { "aria-label": "Menu", onclick, onkeydown },
    h("header", brand()),
    contents,
  );
  const opener = h(
    "button.quiet.square",
    { "aria-label": "Open the menu", onclick: () => setOpen(true) },
    icon("menu"),
  );
  // The scrim takes a tap beside the drawer, which would otherwise press whatever lies there.
  const scrim = h("div.scrim", { onclick: () => setOpen(false) });
  const bar = h("header.topbar", opener, brand());
  const main = h("main", { tabindex: -1 });
  const frame = h("div.frame", bar, h("aside.messages", { "aria-label": "Messages" }, messages), main);
  drawer.prepend(h("button.skip", { onclick: () => main.focus() }, "Skip the menu"));
  matchMedia("(max-width: 52rem)").addEventListener("change", () => setOpen(false));
  document.body.append(drawer, scrim, frame);
  return {
    main,
    badge: (make) => [bar, drawer.querySelector("header")].forEach((each) => each.append(make())),
  };
}
