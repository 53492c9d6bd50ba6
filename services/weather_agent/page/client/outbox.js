// Questions not yet acknowledged. They outlast a reload, and their ids make a repeat harmless.

import { remembered } from "../common/storage.js";
import { ask } from "./api.js";
import { key } from "./key.js";

const stored = remembered("outbox", "sessionStorage");
const sending = new Map();
let last = Promise.resolve();

export const outbox = new EventTarget();

// They would otherwise be asked in the name of the next key's user.
key.addEventListener("abandoned", () => stored.set([]));

// Not `crypto.randomUUID`, which a page served over plain HTTP from another machine does not have.
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

export const unsent = () => stored.get() ?? [];

/** Resolves once the question is safe. Questions go one at a time, so that they keep their order. */
export function submit(question) {
  if (!sending.has(question.id)) {
    if (!unsent().some(({ id }) => id === question.id)) stored.set([...unsent(), question]);
    const accepted = last.then(() => post(question));
    sending.set(question.id, accepted);
    last = accepted.catch(() => {});
  }
  return sending.get(question.id);
}

async function post(question) {
  try {
    await ask("POST", "/v1/questions?wait=false", { body: question });
    outbox.dispatchEvent(new CustomEvent("accepted", { detail: question }));
  } finally {
    stored.set(unsent().filter(({ id }) => id !== question.id));
  }
}

export const sendLeftovers = () => unsent().forEach(submit);
