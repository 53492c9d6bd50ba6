// Follows a question's server-sent events. EventSource cannot send a key, so they are read with fetch.

import { despiteOutages, lost, Outage, path, send } from "./api.js";

// The agent sends something at least every 15 seconds. After this long, the connection is dead.
const LONGEST_SILENCE = 40_000;

/** Calls the member of `on` that is named for each event, `on.lost` for a break. Gives the answer. */
export function follow(id, on, signal) {
  const headers = {};
  async function attempt(isThrough) {
    const response = await send("GET", path`/v1/questions/${id}/events`, { headers, signal });
    isThrough();
    for await (const event of eventsOf(response.body)) {
      headers["Last-Event-ID"] = event.id;
      if (event.event === "answer") return JSON.parse(event.data);
      on[event.event]?.(JSON.parse(event.data));
    }
    throw new Outage("The stream ended before the answer.");
  }
  function tell(error) {
    if (error instanceof Outage) on.lost?.();
    throw error;
  }
  return despiteOutages((isThrough) => attempt(isThrough).catch(tell), signal);
}

async function* eventsOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const watchdog = setTimeout(() => reader.cancel(), LONGEST_SILENCE);
    const { done, value } = await reader
      .read()
      .catch(lost)
      .finally(() => clearTimeout(watchdog));
    if (done) return;
    const blocks = (unfinished + value).split("\n\n");
    unfinished = blocks.pop();
    yield* blocks.map(fieldsOf).filter((event) => event.data);
  }
}

function fieldsOf(block) {
  const lines = block.split("\n").map((line) => /^([^:]*):? ?(.*)$/s.exec(line).slice(1));
  return Object.fromEntries(lines);
}
