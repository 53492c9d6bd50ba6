// Asks before a form's unsaved edits are left behind.

import { confirmed } from "./feedback.js";

/** A form marks itself with `data-unsaved` for as long as it has such edits. */
const hasEdits = () => Boolean(document.querySelector("form[data-unsaved]"));

addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());

export const mayLeave = async () =>
  !hasEdits() || confirmed("Leave without saving?", "Your changes will be lost.", "Leave", "Keep editing");
