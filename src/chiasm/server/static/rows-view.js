// The rows, in blocks. Only a block that is near the view, or holds the chosen row, has content.

import { focusBox, frame, hasFocus, selection } from "./box.js";
import { draft } from "./drafting.js";
import { button, byId, element, note, setChildren, update, viewsOf } from "./elements.js";
import { matchesIn, patternOf, placeInShown } from "./filter.js";
import { settle } from "./history.js";
import { rangeIn, textIn, withMarks } from "./marks.js";
import { changed, state, stateOf, textOf } from "./state.js";
import { directionOf, line, percent, targetDirection } from "./text.js";

const BLOCK_ROWS = 25;
const USUAL_ROW_PX = 56;
const ORIGINS = { decoder: "model", learned: "taught" };

const [list, side, help] = ["rows", "side", "help"].map(byId);
const narrow = matchMedia("(max-width: 1000px)");
const [near, filled] = [new Set(), new Set()];
let [laidOut, blocks] = [null, []];

const observer = new IntersectionObserver(
  (entries) => {
    const { file } = state.pair;
    for (const { target, isIntersecting } of entries) {
      near[isIntersecting && target.isConnected ? "add" : "delete"](target);
      if (near.has(target) && file.due) draft(file, target.rows[0].place);
    }
    changed();
  },
  { rootMargin: "600px" },
);

export const viewOf = viewsOf((row) => {
  const part = (className, properties) => element("div", { className, ...properties });
  const [number, source, cell, status, remarks] = [
    "number",
    "source",
    "cell",
    "status",
    "remarks",
  ].map((name) => part(name));
  const target = part("target", { translate: false });
  Object.assign(source, { translate: false, dir: directionOf(row.source) });
  const whole = element(
    "div",
    { className: "unit", role: "listitem", row },
    number,
    source,
    cell,
    status,
    remarks,
  );
  return { whole, number, source, cell, target, status, remarks, drawn: {} };
});

function conflictView(file, row) {
  const choice = (label, keepsOwn) =>
    button(label, () => {
      settle(file, row, keepsOwn);
      changed();
      if (row === file.chosen) focusBox();
    });
  const warning = element(
    "p",
    { className: "problem", role: "alert" },
    "Another tab saved this instead:",
  );
  const choices = element("p", {}, choice("Keep mine", true), choice("Take the other", false));
  return element(
    "div",
    { className: "conflict" },
    warning,
    line(...withMarks(row.target)),
    choices,
  );
}

function remarkViews(file, row) {
  const form = row.plural_form === null ? "" : `Plural form ${row.plural_form}`;
  const context = [row.context, form].filter(Boolean).join(" · ");
  return [
    ...(context ? [element("p", { className: "context", dir: "auto" }, context)] : []),
    ...row.findings.map(({ severity, message }) =>
      element("p", { className: `finding-${severity}` }, message),
    ),
    ...(row.isInConflict ? [conflictView(file, row)] : []),
  ];
}

function originOf(row) {
  if (stateOf(row) !== "draft" || !row.origin) return "";
  const name = ORIGINS[row.origin] ?? row.origin;
  return ["decoder", "engine"].includes(row.origin) ? `${name} ${percent(row.confidence)}` : name;
}

/** Draw a part of a row only if what it shows has changed. */
function drawPart({ drawn }, name, values, draw) {
  if (drawn[name]?.every((value, i) => value === values[i])) return;
  drawn[name] = values;
  draw();
}

function drawRow(file, row) {
  const view = viewOf(row);
  const [text, isChosen] = [textOf(row), row === file.chosen];
  drawPart(view, "texts", [text, state.showsHtmlAsText], () => {
    view.source.replaceChildren(...withMarks(row.source));
    view.target.replaceChildren(...withMarks(text));
    view.target.dir = targetDirection(file.pair, text);
  });
  drawPart(view, "status", [stateOf(row), originOf(row), row.place], () => {
    Object.assign(view.whole.dataset, { row: row.place + 1, state: stateOf(row) });
    view.number.textContent = row.place + 1;
    view.status.replaceChildren(
      element("span", { className: "state" }, stateOf(row)),
      note(originOf(row)),
    );
  });
  drawPart(view, "remarks", [row.findings, row.isInConflict], () =>
    view.remarks.replaceChildren(...remarkViews(file, row)),
  );
  drawPart(view, "choice", [isChosen, isChosen && frame.parentNode === view.cell], () => {
    view.whole.classList.toggle("chosen", isChosen);
    setChildren(view.cell, [isChosen ? frame : view.target]);
  });
  return view.whole;
}

function layOut({ shown }) {
  laidOut = shown;
  blocks = Array.from({ length: Math.ceil(shown.length / BLOCK_ROWS) }, (_, i) => {
    const block = blocks[i] ?? element("div", { className: "block" });
    block.rows = shown.slice(i * BLOCK_ROWS, (i + 1) * BLOCK_ROWS);
    if (!filled.has(block)) block.style.height = `${block.rows.length * USUAL_ROW_PX}px`;
    observer.observe(block);
    return block;
  });
  for (const block of [...list.children].slice(blocks.length)) {
    observer.unobserve(block);
    for (const set of [near, filled]) set.delete(block);
  }
  setChildren(list, blocks);
}

function drawBlocks(file) {
  const chosen = blocks[Math.floor(placeInShown(file, file.chosen) / BLOCK_ROWS)];
  const wanted = new Set(chosen ? [...near, chosen] : near);
  for (const block of filled) {
    if (wanted.has(block)) continue;
    block.style.height = `${block.offsetHeight}px`;
    block.replaceChildren();
    filled.delete(block);
  }
  for (const block of wanted) {
    setChildren(
      block,
      block.rows.map((row) => drawRow(file, row)),
    );
    update(block.style, "height", "");
    filled.add(block);
  }
}

export function drawRows(file) {
  const caret = hasFocus() && selection();
  if (file.shown !== laidOut) layOut(file);
  drawBlocks(file);
  const isInRow = narrow.matches && file.chosen;
  const parent = isInRow ? viewOf(file.chosen).whole : side;
  if (help.parentNode !== parent) parent[isInRow ? "append" : "prepend"](help);
  update(help, "hidden", !file.chosen);
  if (caret && !hasFocus()) focusBox(...caret);
}

export function drawFound({ filter }) {
  const texts = filter.find ? [...list.querySelectorAll(".source, .target, #box")] : [];
  const pattern = patternOf(filter);
  const ranges = texts.flatMap((text) =>
    matchesIn(textIn(text), pattern).map((span) => rangeIn(text, ...span)),
  );
  CSS.highlights?.set("found", new Highlight(...ranges));
}

narrow.onchange = changed;
