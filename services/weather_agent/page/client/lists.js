// Lists that come in pages, and lists that are kept up to date.

import { ask, path, pause, Refusal } from "./api.js";

/** Every page of a list, as one. `name` is the field that has the items. */
export async function allPages(url, name, { signal, cursor } = {}) {
  const query = cursor ? (url.includes("?") ? "&" : "?") + path`cursor=${cursor}` : "";
  const page = await ask("GET", url + query, { signal });
  if (!page.next) return page;
  const rest = await allPages(url, name, { signal, cursor: page.next });
  return { ...page, [name]: [...page[name], ...rest[name]] };
}

/** Calls `refresh` again and again. `onProblem` gets the reason after a failure, and null after a success. */
export async function poll(refresh, milliseconds, onProblem, signal) {
  for (;;) {
    try {
      await refresh();
      onProblem(null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      onProblem(`This list could not be refreshed, and is being tried again. ${error.message}`);
    }
    await pause(milliseconds, signal);
  }
}
