// Text that has been typed and not yet sent. It outlasts a reload, and a visit to another screen.

import { remembered } from "../common/storage.js";
import { key } from "./key.js";

const stored = remembered("drafts", "sessionStorage");

// The next key's user must not see them.
key.addEventListener("abandoned", () => stored.set({}));

export const draftOf = (name) => stored.get()?.[name] ?? "";
export const keepDraft = (name, text) => stored.set({ ...stored.get(), [name]: text || undefined });
