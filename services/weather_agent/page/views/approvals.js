// A tool call that waits for the user's approval.

import { ask, path } from "../client/api.js";
import { fill, h } from "../common/dom.js";
import { ago } from "../common/time.js";

/** Every character is made visible, so that an argument cannot hide anything or pose as something else. */
const visible = (value) =>
  JSON.stringify(value).replace(/(?! )[\p{C}\p{Z}]/gu, (each) => `\\u{${each.codePointAt(0).toString(16)}}`);

export function approvalCard({ id, tool, arguments: given, description, expires_at }) {
  async function reply(approved) {
    try {
      await ask("POST", path`/v1/approvals/${id}`, { body: { approved } });
      fill(actions, h("p", { role: "status" }, approved ? "Approved." : "Refused."));
    } catch (error) {
      if (![404, 409].includes(error.status)) throw error;
      fill(actions, h("p.problem", { role: "alert" }, error.message));
    }
    card.closest("main")?.focus();
  }
  const actions = h(
    "div.actions",
    h("button.primary", { onclick: () => reply(true) }, "Approve"),
    h("button", { onclick: () => reply(false) }, "Refuse"),
    h("small.muted", "Expires ", ago(expires_at)),
  );
  const argument = ([name, value]) => [
    h("dt", visible(name).slice(1, -1)),
    h("dd", h("code", visible(value))),
  ];
  const card = h(
    "div.approval.card",
    { role: "group", "aria-label": `Approval of ${tool}` },
    h("p", h("b", "Run ", h("code", tool), "?")),
    description && h("p", description),
    Object.keys(given).length > 0 && h("dl", Object.entries(given).map(argument)),
    actions,
  );
  return card;
}
