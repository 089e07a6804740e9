// The bar above the rows: progress, the filter, find and replace, Copy and Download.

import { ask } from "./answers.js";
import { draft } from "./drafting.js";
import { goTo, neighbour } from "./editor.js";
import { byId, element, update } from "./elements.js";
import { KINDS, applyFilter, patternOf, replaced } from "./filter.js";
import { change } from "./history.js";
import { news, problem, show } from "./messages.js";
import { hasUnsent, isTextRefused, save } from "./saving.js";
import { address, request } from "./server.js";
import { changed, state, stateOf, textOf } from "./state.js";
import { counted, percent, quoted } from "./text.js";

const MOST_TRIES = 5;
const STATES = ["confirmed", "edited", "draft", "empty", "translated", "unreviewed", "locked"];
const [kind, find, matchesCase, replacement] = ["filter", "find", "case", "replacement"].map(byId);

function summaryOf({ rows, shown, tally, due }) {
  const parts = STATES.filter((name) => tally[name]).map(
    (name) => `${tally[name].toLocaleString("en")} ${name}`,
  );
  const filtered = shown === rows ? "" : ` ${shown.length.toLocaleString("en")} shown.`;
  return `${counted(rows.length, "row")}: ${parts.join(", ")}.${filtered}${due ? " Drafting…" : ""}`;
}

function savedOf(file) {
  if (file.isGone) return "Not saved";
  if (hasUnsent(file)) return file.saving || file.pause ? "Saving…" : "Not saved yet";
  return state.canTeach ? "Saved" : "This server keeps nothing";
}

export function drawTools(file) {
  const { words, doneWords } = file.tally;
  const share = words ? doneWords / words : 0;
  const isBusy = file.due || file.drafting || file.saving || file.needsNewDrafts || hasUnsent(file);
  update(byId("sheet"), "hidden", !file.rows.length);
  update(byId("sheet").dataset, "busy", String(Boolean(isBusy)));
  update(
    byId("progress"),
    "textContent",
    `${doneWords.toLocaleString("en")} of ${counted(words, "word")} done (${percent(share)})`,
  );
  update(byId("bar"), "value", share);
  update(byId("summary"), "textContent", summaryOf(file));
  update(byId("saved"), "textContent", savedOf(file));
  update(byId("undo"), "disabled", !file.done.length);
  update(byId("redo"), "disabled", !file.undone.length);
  update(byId("copy"), "hidden", Boolean(file.name));
  update(kind, "value", file.filter.kind);
  update(find, "value", file.filter.find);
  update(matchesCase, "checked", file.filter.matchesCase);
  byId("tools").classList.toggle("finds", Boolean(file.filter.find));
  show(byId("report"), file.report);
}

function readFilter() {
  const { file } = state.pair;
  file.filter = { kind: kind.value, find: find.value, matchesCase: matchesCase.checked };
  file.report = null;
  applyFilter(file);
  changed();
  if (byId("sheet").getBoundingClientRect().top < 0) byId("sheet").scrollIntoView();
}

function replaceIn(file, rows) {
  const pattern = patternOf(file.filter);
  const changes = rows
    .filter((row) => row && stateOf(row) !== "locked")
    .map((row) => ({ row, target: replaced(textOf(row), pattern, replacement.value) }))
    .filter(({ row, target }) => target !== textOf(row));
  if (changes.length) change(file, changes);
  file.report = news(`Replaced in ${counted(changes.length, "row")}.`);
  changed();
}

async function finish(file) {
  await save(file);
  await draft(file);
  const [failure] = Object.values(file.failures);
  const conflict = [...file.unsent].find((row) => row.isInConflict);
  if (conflict)
    throw new Error(
      `Another tab changed row ${conflict.place + 1}. First choose between the two texts.`,
    );
  if (isTextRefused(file)) throw new Error(file.refusal.message);
  if (failure && (hasUnsent(file) || file.due)) throw new Error(failure);
}

/** Return the server's response with the file exactly as the rows show it. */
async function translation(file) {
  for (let tries = 0; tries < MOST_TRIES; tries += 1) {
    await finish(file);
    const { id, pair, revision } = file;
    try {
      const reply = await request(address(pair, `page/files/${id}/download`, { revision }));
      if (!hasUnsent(file) && file.revision === revision) return reply;
    } catch (error) {
      if (error.status !== 409) throw error;
      await ask(file, "GET", "");
    }
  }
  throw new Error("The file keeps changing. Try again.");
}

async function deliver(file, failure, hand) {
  if (file.isAwaited) return;
  Object.assign(file, { isAwaited: true, report: news("Finishing the drafts…") });
  changed();
  try {
    const done = await hand(await translation(file));
    const empty = file.rows.filter((row) => !textOf(row).trim()).length;
    file.report = empty
      ? problem(`${done} Left untranslated: ${counted(empty, "empty row")}.`)
      : news(done);
  } catch (error) {
    file.report = problem(`${failure} ${error.message}`);
  }
  file.isAwaited = false;
  changed();
}

async function download(reply) {
  const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await reply.blob());
  element("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
  return `Downloaded ${quoted(name)}.`;
}

async function copy(reply) {
  if (!navigator.clipboard)
    throw new Error("Browsers copy only on localhost or over HTTPS. Use Download.");
  await navigator.clipboard.writeText(await reply.text());
  return "Copied.";
}

export function startTools() {
  const onFile = (action) => () => action(state.pair.file);
  kind.append(...Object.entries(KINDS).map(([value, [label]]) => new Option(label, value)));
  for (const control of [kind, find, matchesCase]) control.oninput = readFilter;
  find.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    goTo(state.pair.file, state.pair.file.chosen);
  };
  byId("replace").onclick = onFile((file) => {
    replaceIn(file, [file.chosen]);
    goTo(file, neighbour(file, 1));
    byId("replace").focus({ preventScroll: true });
  });
  byId("replace-all").onclick = onFile((file) => replaceIn(file, file.shown));
  byId("download").onclick = onFile((file) => deliver(file, "Not downloaded.", download));
  byId("copy").onclick = onFile((file) => deliver(file, "Not copied.", copy));
  new ResizeObserver(([{ target }]) => {
    document.documentElement.style.setProperty("--tools", `${target.offsetHeight}px`);
  }).observe(byId("tools"));
}
