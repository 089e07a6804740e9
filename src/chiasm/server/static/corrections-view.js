// The list of corrections, newest first.

import { button, byId, element, setChildren, viewsOf } from "./elements.js";
import { problem, show, showInView } from "./messages.js";
import { changed } from "./state.js";
import { undoOrRestore } from "./teaching.js";
import { line } from "./text.js";

const ROWS_AT_ONCE = 20;
let mostRows = ROWS_AT_ONCE;

const viewOf = viewsOf(({ source, target }) => {
  const [control, message] = [button(""), element("p", { className: "message", role: "status" })];
  return { control, message, row: element("li", {}, line(source), line(target), control, message) };
});

function drawRow(pair, correction) {
  const { control, message, row } = viewOf(correction);
  const label = correction.isUndone ? "Restore" : "Undo";
  if (control.textContent !== label) control.textContent = label;
  control.ariaLabel = `${label}: ${correction.source}`;
  control.onclick = () => undoOrRestore(pair, correction);
  row.classList.toggle("undone", Boolean(correction.isUndone));
  showInView(message, correction.message);
  return row;
}

export function drawCorrections(pair) {
  const { corrections, listFailure } = pair;
  const rows = corrections.slice(0, mostRows).map((correction) => drawRow(pair, correction));
  const count = corrections.filter(({ isUndone }) => !isUndone).length;
  setChildren(byId("corrections"), rows);
  show(byId("list-failure"), listFailure && problem(`The list may be out of date. ${listFailure}`));
  byId("taught-title").textContent = `Corrections (${count.toLocaleString("en")}), ${pair.name}`;
  byId("taught").hidden = !corrections.length && !listFailure;
  byId("more").hidden = rows.length === corrections.length;
}

byId("more").onclick = () => {
  mostRows += ROWS_AT_ONCE;
  changed();
  byId("corrections").children[mostRows - ROWS_AT_ONCE].querySelector("button").focus();
};
