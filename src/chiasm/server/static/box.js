// The one editable box, which holds the chosen row's text and its marks.

import { byId, element, update } from "./elements.js";
import { change } from "./history.js";
import { cutAtMarks, marksIn, offsetIn, rangeIn, textIn, withMarks } from "./marks.js";
import { changed, state, stateOf, textOf } from "./state.js";
import { targetDirection } from "./text.js";

export const [frame, box] = ["typing", "box"].map(byId);
let held = null; // the row whose text the box has
let kept = [0, 0]; // the selection, for when the focus is elsewhere
export let isComposing = false;

export const hasFocus = () => document.activeElement === box;

export function selection() {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (hasFocus() && range && box.contains(range.commonAncestorContainer)) {
    kept = [
      offsetIn(box, range.startContainer, range.startOffset),
      offsetIn(box, range.endContainer, range.endOffset),
    ];
  }
  return kept;
}

function select(start, end) {
  kept = [start, end];
  if (!hasFocus()) return;
  const range = rangeIn(box, start, end);
  getSelection().setBaseAndExtent(
    range.startContainer,
    range.startOffset,
    range.endContainer,
    range.endOffset,
  );
}

/** Without a `start`, the selection is as it was. */
export function focusBox(start, end = start) {
  box.focus({ preventScroll: true });
  if (start !== undefined) select(start, end);
}

function fill(text) {
  box.replaceChildren(...withMarks(text));
  for (const mark of box.children) mark.draggable = true;
}

/** The browser's own nodes stay for as long as they are right, since input methods hold on to them. */
function shows(text) {
  const tags = [...box.children].filter(
    (child) => child !== box.lastChild || child.nodeName !== "BR",
  );
  return (
    textIn(box) === text &&
    JSON.stringify(tags.map(({ dataset }) => dataset.tag)) === JSON.stringify(marksIn(text))
  );
}

export function drawBox({ chosen, pair }) {
  if (!chosen || (isComposing && chosen === held)) return;
  const text = textOf(chosen);
  if (chosen !== held || !shows(text)) {
    const { length } = textIn(box);
    const moved = (offset) =>
      chosen !== held || offset >= length ? text.length : Math.min(offset, text.length);
    const [start, end] = selection().map(moved);
    fill(text);
    select(start, end);
    held = chosen;
  }
  // Without it, a line break at the end would not show.
  if (box.lastChild?.nodeName !== "BR") box.append(element("br"));
  update(box, "contentEditable", String(stateOf(chosen) !== "locked"));
  update(box, "ariaLabel", `Translation of row ${chosen.place + 1}: ${chosen.source}`);
  update(frame, "dir", targetDirection(pair, text));
}

/** Give the chosen row this text, as one step to undo. */
export function setText(target, caret = target.length) {
  const { file } = state.pair;
  if (stateOf(file.chosen) === "locked") return;
  if (target !== textOf(file.chosen)) change(file, [{ row: file.chosen, target }]);
  changed();
  focusBox(caret);
}

export function insert(text) {
  const [[start, end], old] = [selection(), textIn(box)];
  setText(old.slice(0, start) + text + old.slice(end), start + text.length);
}

function readInput() {
  const [{ file }, target] = [state.pair, textIn(box)];
  if (target !== textOf(file.chosen))
    change(file, [{ row: file.chosen, target }], { isTyping: true });
  changed();
}

/** Only plain text gets in. Enter breaks a line only where the source has a break, or with Shift. */
function screenInput(event) {
  const kind = event.inputType;
  if (!/^(format|insert(Paragraph|LineBreak|From(Drop|Paste))|deleteByDrag)/.test(kind)) return;
  event.preventDefault();
  if (kind === "insertLineBreak" || (kind === "insertParagraph" && held.source.includes("\n")))
    insert("\n");
}

/** Chromium's Home stops after a mark that starts the text. */
function reachStart({ key, shiftKey }) {
  if (key !== "Home") return;
  const [start, end] = selection();
  const before = cutAtMarks(textIn(box).slice(0, start));
  if (start && before.every((piece, i) => i % 2 || !piece)) select(0, shiftKey ? end : 0);
}

function copy(event) {
  const text = textIn(box).slice(...selection());
  event.preventDefault();
  if (text) event.clipboardData.setData("text/plain", text);
  if (event.type === "cut") insert("");
}

function paste(event) {
  event.preventDefault();
  insert(event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n"));
}

export function startBox() {
  frame.remove();
  frame.hidden = false;
  Object.assign(box, { oncopy: copy, oncut: copy, onpaste: paste });
  box.addEventListener("beforeinput", screenInput);
  box.addEventListener("input", readInput);
  box.addEventListener("compositionstart", () => (isComposing = true));
  for (const kind of ["compositionend", "blur"])
    box.addEventListener(kind, () => (isComposing = false));
  box.addEventListener("compositionend", readInput);
  box.addEventListener("focus", () => select(...kept));
  box.addEventListener("keydown", selection);
  box.addEventListener("keyup", reachStart);
  document.addEventListener("selectionchange", selection);
}
