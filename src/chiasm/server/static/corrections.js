// The list of corrections, newest first: searching it, undoing one and restoring it.

import { button, byId, element, note, setChildren, update, viewsOf } from "./elements.js";
import { withMarks } from "./marks.js";
import { news, problem, show, showInView } from "./messages.js";
import { call, isCancelled } from "./server.js";
import { changed, state } from "./state.js";
import { line, quoted } from "./text.js";

const ROWS_AT_ONCE = 10;
const search = byId("among-corrections");
let mostRows = ROWS_AT_ONCE;
let drawn = null; // the list as last drawn. It is replaced whenever one of its entries changes.

const keyOf = ({ id, source, target }) => JSON.stringify([id, source, target]);
const named = ({ source, target }) => `${quoted(source)} → ${quoted(target)}`;

/** One that is undone here stays listed, and every one keeps its `rank`, so that no row moves. */
export async function listCorrections(pair) {
  if (!state.canTeach) return;
  try {
    const found = await call(pair, "GET", "corrections", { lane: `corrections ${pair.langpair}` });
    const known = new Map(pair.corrections.map((old) => [keyOf(old), old]));
    const listed = found.map((each) =>
      Object.assign(known.get(keyOf(each)) ?? { rank: each.id }, each),
    );
    const kept = pair.corrections.filter((old) => old.isUndone || old.isBusy);
    pair.corrections = [...new Set([...listed, ...kept])].sort((a, b) => b.rank - a.rank);
    pair.listFailure = null;
  } catch (error) {
    if (!isCancelled(error)) pair.listFailure = error.message;
  }
  changed();
}

export function noteTaught(pair) {
  pair.knowledge += 1;
  listCorrections(pair);
}

export async function forget(pair, correction) {
  // If the model's folder was replaced, the id may now be another correction's.
  const listed = await call(pair, "GET", "corrections");
  const isSame = ({ id, source }) =>
    id === correction.id && source.trim() === correction.source.trim();
  if (listed.some(isSame)) await call(pair, "DELETE", `corrections/${correction.id}`);
  noteTaught(pair);
}

async function undo(pair, correction) {
  await forget(pair, correction);
  Object.assign(correction, { isUndone: true, message: news(`Undone: ${named(correction)}`) });
}

async function restore(pair, correction) {
  const { source, target } = correction;
  const { id } = await call(pair, "POST", "corrections", { body: { source, target } });
  Object.assign(correction, {
    id,
    isUndone: false,
    message: news(`Restored: ${named(correction)}`),
  });
  noteTaught(pair);
}

async function undoOrRestore(pair, correction) {
  if (correction.isBusy) return;
  correction.isBusy = true;
  try {
    await (correction.isUndone ? restore : undo)(pair, correction);
    for (const file of pair.files) file.needsNewDrafts = file.revision > 0;
  } catch (error) {
    correction.message = problem(
      `${correction.isUndone ? "Not restored." : "Not undone."} ${error.message}`,
    );
  }
  correction.isBusy = false;
  redraw();
}

const viewOf = viewsOf(({ source, target }) => {
  const [control, message] = [button(""), element("p", { className: "message", role: "status" })];
  const outranked = note("Not in force: it has been overruled.");
  const row = element(
    "li",
    {},
    line(...withMarks(source)),
    line(...withMarks(target)),
    control,
    outranked,
    message,
  );
  return { control, message, outranked, row };
});

function drawRow(pair, correction) {
  const { control, message, outranked, row } = viewOf(correction);
  const label = correction.isUndone ? "Restore" : "Undo";
  update(control, "textContent", label);
  control.ariaLabel = `${label}: ${correction.source}`;
  control.onclick = () => undoOrRestore(pair, correction);
  outranked.hidden = correction.in_force !== false || Boolean(correction.isUndone);
  row.classList.toggle("undone", Boolean(correction.isUndone));
  row.classList.toggle("outranked", !outranked.hidden);
  showInView(message, correction.message);
  return row;
}

export function drawCorrections({ pair }) {
  const { corrections, listFailure } = pair;
  show(byId("list-failure"), listFailure && problem(`The list may be out of date. ${listFailure}`));
  update(byId("taught"), "hidden", !corrections.length && !listFailure);
  if (corrections === drawn) return;
  drawn = corrections;
  const wanted = search.value.trim().toLowerCase();
  const found = corrections.filter(({ source, target }) =>
    `${source}\n${target}`.toLowerCase().includes(wanted),
  );
  const inForce = corrections.filter(({ isUndone, in_force }) => !isUndone && in_force !== false);
  setChildren(
    byId("corrections"),
    found.slice(0, mostRows).map((correction) => drawRow(pair, correction)),
  );
  byId("taught-title").textContent =
    `Corrections (${inForce.length.toLocaleString("en")} in force)`;
  byId("more").hidden = found.length <= mostRows;
}

function redraw() {
  drawn = null;
  changed();
}

search.oninput = redraw;
byId("more").onclick = () => {
  mostRows += ROWS_AT_ONCE;
  redraw();
  byId("corrections").children[mostRows - ROWS_AT_ONCE].querySelector("button").focus();
};
