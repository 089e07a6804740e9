// Every change that a user makes to rows, as a step that can be undone.
//
// A step lists what its rows were before it, and the text that it `left` in each.

import { problem } from "./messages.js";
import { save, saveSoon } from "./saving.js";
import { isPlaced, isUntouched, state, stateOf, textOf } from "./state.js";
import { setOwn } from "./unsent.js";

/** Keys that follow each other so closely are one step. */
const BURST_MS = 1000;

function apply(file, changes, confirms) {
  const lesson = confirms ? {} : undefined;
  const before = changes.map(({ row, target }) => ({
    row,
    target: textOf(row),
    state: stateOf(row),
    left: target,
  }));
  for (const { row, target, state = "edited" } of changes) {
    setOwn(file, row, { base: row.edited_at, sent: [], ...row.own, target, state, lesson });
  }
  if (confirms) queueMicrotask(() => save(file));
  else saveSoon(file);
  return { changes: before, lesson };
}

/** Each of the `changes` has a `row`, a `target`, and a `state` unless that is "edited". */
export function change(file, changes, { confirms = false, isTyping = false } = {}) {
  const [last, now] = [file.done.at(-1), performance.now()];
  const step = { ...apply(file, changes, confirms), isTyping };
  const goesOn =
    isTyping &&
    last?.isTyping &&
    last.changes[0].row === changes[0].row &&
    now - state.typedAt < BURST_MS;
  if (goesOn) last.changes[0].left = changes[0].target;
  else file.done.push(step);
  file.undone = [];
  if (isTyping || confirms) state.typedAt = now;
}

/** Undo the last step of `from`, and return one of its rows. Another tab's later work stays. */
function revert(file, from, to) {
  const step = from.pop();
  if (!step) return null;
  const changes = step.changes.filter(
    ({ row, left }) => isPlaced(file, row) && (textOf(row) === left || isUntouched(row)),
  );
  const isWhole = changes.length === step.changes.length;
  file.report = isWhole ? null : problem("A row that has changed since then is left as it is.");
  if (step.lesson) file.retractions.push(step.lesson);
  const inverse = apply(file, changes, step.confirms);
  if (changes.length) to.push({ ...inverse, confirms: Boolean(step.lesson) });
  return changes[0]?.row;
}

export const undo = (file) => revert(file, file.done, file.undone);
export const redo = (file) => revert(file, file.undone, file.done);

/** End a conflict with another tab. Undo brings back the text that is not kept. */
export function settle(file, row, keepsOwn) {
  const { own, target, state } = row;
  const loser = keepsOwn ? { target, state } : { target: own.target, state: "edited" };
  row.isInConflict = false;
  setOwn(file, row, keepsOwn ? { ...own, base: row.edited_at } : null);
  file.done.push({ changes: [{ row, ...loser, left: textOf(row) }] });
  save(file);
}
