// Calls to the HTTP API, which carry on through restarts of the agent.

import { askForKey, key } from "./key.js";

/** The agent said no, and would say so again. */
export class Refusal extends Error {
  constructor(status, detail, choices) {
    super(detail);
    this.status = status;
    this.choices = choices;
  }
}

/** The agent could not be reached, or cannot reach what it needs. */
export class Outage extends Error {}

const OUTAGE_STATUSES = [502, 503, 504];
const LONGEST_PAUSE = 3000;

export const connection = new EventTarget();
const waiting = new Set();

export const path = (parts, ...ids) => String.raw(parts, ...ids.map(encodeURIComponent));

export function lost(error) {
  throw error.name === "AbortError" ? error : new Outage("The agent cannot be reached.");
}

/** One try, apart from asking for a key. */
export async function send(method, url, { body, headers, signal } = {}) {
  const given = key.get();
  const response = await fetch(url, {
    method,
    signal,
    cache: "no-store",
    body: body && JSON.stringify(body),
    headers: {
      ...(body && { "Content-Type": "application/json" }),
      ...(given && { Authorization: `Bearer ${given}` }),
      ...headers,
    },
  }).catch(lost);
  if (response.ok && url.startsWith("/v1/")) key.markAccepted();
  if (response.ok) return response;
  if (response.status === 401) {
    if (given === key.get()) await askForKey();
    return send(method, url, { body, headers, signal });
  }
  const { detail = `The agent answered ${response.status}.`, choices } = await response
    .json()
    .catch(() => ({}));
  throw OUTAGE_STATUSES.includes(response.status)
    ? new Outage(detail)
    : new Refusal(response.status, detail, choices);
}

/** Only for calls that do no harm when repeated. */
export function ask(method, url, options = {}) {
  return despiteOutages(async () => {
    const response = await send(method, url, options);
    return response.status === 204 ? null : response.json().catch(lost);
  }, options.signal);
}

/** For `.catch`, where what is already gone is as good as removed. */
export function unlessMissing(error) {
  if (error.status !== 404) throw error;
}

/** Tries until it works. A long attempt calls the function it is given to say that it is through. */
export async function despiteOutages(attempt, signal) {
  let failures = 0;
  const mark = (isWaiting) => {
    waiting[isWaiting ? "add" : "delete"](attempt);
    failures = isWaiting ? failures + 1 : 0;
    connection.dispatchEvent(new CustomEvent("change", { detail: { isLost: waiting.size > 0 } }));
  };
  try {
    for (;;) {
      try {
        return await attempt(() => mark(false));
      } catch (error) {
        if (!(error instanceof Outage)) throw error;
      }
      mark(true);
      await pause(Math.min(150 * 2 ** failures, LONGEST_PAUSE), signal);
    }
  } finally {
    mark(false);
  }
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}
