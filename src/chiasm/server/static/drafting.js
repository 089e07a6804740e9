// Asking for the drafts that are due: first where the user is, and the rest while nobody types.

import { ask, trying } from "./answers.js";
import { changed, isOnShow, state } from "./state.js";

const TYPING_MS = 1000;
const PAUSE_MS = 30;
const MOST_STARTS = 3;

async function draftDue(file) {
  let start = 0;
  while (file.starts.length || (file.due && (isOnShow(file) || file.isAwaited))) {
    if (!file.starts.length && !file.isAwaited && performance.now() - state.typedAt < TYPING_MS) {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      continue;
    }
    start = file.starts.pop() ?? start;
    await ask(file, "POST", "/draft", undefined, { start });
    changed();
  }
}

/** Draft at once from this place on. The promise is kept when nothing is due, or on a failure. */
export function draft(file, start = file.chosen?.place ?? 0) {
  if (!file.revision || file.isGone) return;
  file.starts = [...file.starts.filter((other) => other !== start), start].slice(-MOST_STARTS);
  file.drafting ??= trying(file, "drafting", () => draftDue(file)).then(() => {
    file.drafting = null;
    changed();
  });
  return file.drafting;
}
