// Reads and saves the user's profile. Calls go one at a time, so that an older save never lands last.

import { ask } from "./api.js";

let last = Promise.resolve();

function inOrder(call) {
  const result = last.then(call);
  last = result.catch(() => {});
  return result;
}

export const loadProfile = (signal) => inOrder(() => ask("GET", "/v1/profile", { signal }));

/** For one form, which starts out showing `shown`. Each save sends only what the user has changed. */
export function profileSaver(shown) {
  return (wanted) =>
    inOrder(async () => {
      const saved = await ask("PATCH", "/v1/profile", { body: mergePatch(shown, wanted) });
      shown = wanted;
      return saved;
    });
}

/** The JSON merge patch that turns `before` into `after`. */
export function mergePatch(before, after) {
  const [old, now] = [before, after].map((each) => new Map(Object.entries(each)));
  const changes = [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const [from, to] = [old.get(name) ?? null, now.get(name) ?? null];
    if (!isObject(to)) return JSON.stringify(from) === JSON.stringify(to) ? [] : [[name, to]];
    const inner = mergePatch(isObject(from) ? from : {}, to);
    return Object.keys(inner).length ? [[name, inner]] : [];
  });
  return Object.fromEntries(changes);
}

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
