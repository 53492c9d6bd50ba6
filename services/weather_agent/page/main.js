// Puts the page together, and shows the view that the address names.

import { ask } from "./client/api.js";
import { sendLeftovers } from "./client/outbox.js";
import { h } from "./common/dom.js";
import { shell } from "./common/shell.js";
import { keepTimesFresh } from "./common/time.js";
import { focusIfKeyboard } from "./views/composer.js";
import { conversationView } from "./views/conversation.js";
import { connectionPill, report, toasts } from "./views/feedback.js";
import { noticesView, pollNotices } from "./views/notices.js";
import { preferencesView } from "./views/preferences.js";
import { sidebar } from "./views/sidebar.js";
import { watchesView } from "./views/watches.js";

const PANELS = { "#/watches": watchesView, "#/notices": noticesView, "#/preferences": preferencesView };

const { main, badge } = shell(sidebar());
let leaving = new AbortController();

function showView() {
  leaving.abort();
  leaving = new AbortController();
  const view = (PANELS[location.hash] ?? conversationView)(leaving.signal);
  main.replaceChildren(view);
  toasts.replaceChildren();
  main.focus();
  focusIfKeyboard(view.querySelector("textarea"));
}

function focusComposer(event) {
  const field = main.querySelector("textarea");
  if (event.key !== "/" || !field || event.target.matches("input, textarea")) return;
  event.preventDefault();
  field.focus();
}

document.body.append(connectionPill(), toasts);
addEventListener("unhandledrejection", report);
addEventListener("hashchange", showView);
addEventListener("keydown", focusComposer);
sendLeftovers();
showView();
keepTimesFresh();
pollNotices();

const health = await ask("GET", "/healthz");
if (health.sample) badge(() => h("span.tag.warn", { title: "This weather is made up" }, "Sample data"));
