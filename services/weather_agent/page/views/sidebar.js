// The menu, with who is using the page.

import { ask } from "../client/api.js";
import { key } from "../client/key.js";
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { screenInAddress } from "./address.js";
import { conversationList } from "./history.js";
import { unreadCount } from "./inbox.js";

const link = (href, iconName, ...label) => h("a.item", { href }, icon(iconName), label);

export function sidebar() {
  return [
    link("#/", "plus", "New conversation"),
    link("#/watches", "eye", "Watches"),
    link("#/notices", "bell", "Notices", unreadCount),
    link("#/preferences", "sliders", "Preferences"),
    h("h2", "Conversations"),
    conversationList(markCurrent),
    link("/docs", "code", "API reference"),
    account(),
  ];
}

function account() {
  const element = h("div.account");
  function changeUser() {
    key.set(null);
    location.reload();
  }
  ask("GET", "/v1/profile/user").then(({ user }) =>
    fill(
      element,
      icon("user"),
      h("span", key.get() ? "Signed in as " : "User ", h("b", user)),
      key.get() && h("button.small", { onclick: changeUser }, "Change user"),
    ),
  );
  return element;
}

export function markCurrent() {
  for (const each of document.querySelectorAll(".sidebar .item")) {
    each.ariaCurrent = each.getAttribute("href") === screenInAddress() ? "page" : null;
  }
}
