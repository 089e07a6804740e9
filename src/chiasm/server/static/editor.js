// Moving among the rows, confirming them and undoing, by pointer and by keyboard.

import { box, focusBox, frame } from "./box.js";
import { draft } from "./drafting.js";
import { byId } from "./elements.js";
import { placeInShown } from "./filter.js";
import { change, redo, undo } from "./history.js";
import { offsetUnder } from "./marks.js";
import { problem, show } from "./messages.js";
import { viewOf } from "./rows-view.js";
import { changed, isDone, state, stateOf, textOf } from "./state.js";

const [help, outcome] = ["help", "outcome"].map(byId);

function choose(file, row, caret = textOf(row).length) {
  file.chosen = row;
  changed();
  focusBox(caret);
  if (file.due) draft(file);
}

export function goTo(file, row) {
  if (!row || placeInShown(file, row) < 0) return changed();
  choose(file, row);
  viewOf(row).cell.scrollIntoView({ block: "nearest" });
}

export const neighbour = (file, step) => file.shown[placeInShown(file, file.chosen) + step];

function nextUnconfirmed(file) {
  const [{ shown }, here] = [file, placeInShown(file, file.chosen)];
  for (let step = 1; step < shown.length; step += 1) {
    const row = shown[(here + step) % shown.length];
    if (!isDone(row)) return row;
  }
  return file.chosen;
}

function confirm(file) {
  const { chosen: row } = file;
  if (!row) return;
  if (stateOf(row) === "locked") return goTo(file, nextUnconfirmed(file));
  if (row.isInConflict || !textOf(row).trim()) {
    file.outcome = problem(
      row.isInConflict
        ? "First choose between the two texts."
        : "An empty row cannot be confirmed.",
    );
    return changed();
  }
  file.outcome = null;
  change(file, [{ row, target: textOf(row), state: "confirmed" }], { confirms: true });
  goTo(file, nextUnconfirmed(file));
}

const revert = (step) => goTo(state.pair.file, step(state.pair.file));

function onCommand(event) {
  const { file } = state.pair;
  const isInField = event.target.matches("input, textarea");
  // In a layout without Latin letters, the key's place counts.
  const key = /^[ -~]+$/.test(event.key)
    ? event.key.toLowerCase()
    : event.code.replace("Key", "").toLowerCase();
  if (key === "f" && file.rows.length) {
    byId("find").focus();
    byId("find").select();
  } else if (isInField) return;
  else if (key === "enter" && !event.repeat) confirm(file);
  else if (key === "z" || key === "y") revert(key === "y" || event.shiftKey ? redo : undo);
  else return;
  event.preventDefault();
}

function onKey(event) {
  const { file } = state.pair;
  if (event.isComposing || event.defaultPrevented) return;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) return onCommand(event);
  if (!file.chosen || !event.target.closest("#rows, #help") || event.target.matches("input"))
    return;
  const step = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    goTo(file, neighbour(file, step));
  } else if (
    event.target !== box &&
    (event.key.length === 1 || ["Escape", "Backspace"].includes(event.key))
  ) {
    focusBox(); // which then gets the key, so that typing is never lost and never presses a button
  }
}

/** The help may leave a row above, so the page is scrolled to keep this one where it was. */
function openAt(unit, caret) {
  const before = unit.getBoundingClientRect().top;
  choose(state.pair.file, unit.row, caret);
  scrollBy(0, unit.getBoundingClientRect().top - before);
}

function onPress(event) {
  const cell = event.target.closest(".cell");
  if (!cell || cell.contains(frame) || event.button) return;
  event.preventDefault();
  openAt(cell.parentNode, offsetUnder(cell, event) ?? undefined);
}

function onClick({ target }) {
  const unit = target.closest(".unit");
  if (unit && !target.closest(".cell, #help, button") && getSelection().isCollapsed) openAt(unit);
}

export const drawOutcome = (file) => show(outcome, file.outcome);

export function startEditor() {
  document.addEventListener("keydown", onKey);
  box.addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    revert(event.inputType === "historyUndo" ? undo : redo);
  });
  Object.assign(byId("rows"), { onmousedown: onPress, onclick: onClick });
  // The box keeps the focus and its size, so that the release finds the button where it was.
  help.onmousedown = (event) => {
    if (event.target.closest("button")) event.preventDefault();
  };
  byId("confirm").onclick = () => confirm(state.pair.file);
  byId("undo").onclick = () => revert(undo);
  byId("redo").onclick = () => revert(redo);
}
