// Sending a file's changes to the server, one request at a time, and following other tabs' changes.

import { ask, take, trying } from "./answers.js";
import { forget, noteTaught } from "./corrections.js";
import { draft } from "./drafting.js";
import { news, problem } from "./messages.js";
import { call } from "./server.js";
import { changed, isOnShow, newFile, state } from "./state.js";
import { quoted } from "./text.js";
import { placeStrays, setOwn, setOwnText } from "./unsent.js";

const PAUSE_MS = 200;
const MOST_ROWS = 200;
const MOST_CHARACTERS = 20_000;
const MOST_SENT = 20;

const editOf = ({ id, own }) => ({ id, revision: own.base, target: own.target, state: own.state });
const withSent = (own, text) => ({
  ...own,
  sent: [...new Set([...own.sent, text])].slice(-MOST_SENT),
});

function batchOf(file) {
  const rows = [];
  let size = 0;
  for (const row of file.unsent) {
    if (row.isInConflict) continue;
    size += row.own.target.length;
    if (rows.length && (row.own.lesson || rows[0].own.lesson || size > MOST_CHARACTERS)) break;
    if (rows.push(row) === MOST_ROWS) break;
  }
  return rows;
}

/** A stored text that this tab sent, though it never heard back, is no other tab's. */
async function findConflicts(file, rows) {
  await ask(file, "GET", "");
  const overtaken = rows.filter((row) => row.own && row.edited_at > row.own.base);
  for (const row of overtaken) {
    if ([row.own.target, ...row.own.sent].includes(row.target))
      setOwn(file, row, { ...row.own, base: row.edited_at });
    else row.isInConflict = true;
  }
  return overtaken.length > 0 || rows.some((row) => !row.own);
}

function outcomeOf(saved, { taught, not_taught }) {
  if (saved.state !== "confirmed") return problem("Not confirmed: the file cannot take this text.");
  if (not_taught) return problem(`Confirmed, but not taught. ${not_taught}`);
  if (!taught) return news("Confirmed. Teaching is off: the server has no API key.");
  if (taught.overridden_by !== null) {
    const cause = "Taught, but the glossary or a protected pattern overrides it.";
    return problem(`${cause} The model still drafts ${quoted(taught.overridden_by)}`);
  }
  if (taught.warning) return problem(`Taught, with a doubt. ${taught.warning}`);
  if (taught.learns_phrases) return news("Taught.");
  return news("Taught, for this very sentence only: the model's system does not learn phrases.");
}

async function sendConfirmation(file, row) {
  const { lesson, target } = row.own;
  const answer = await ask(file, "POST", "/confirm", editOf(row));
  const outcome = outcomeOf(
    answer.rows.find(({ id }) => id === row.id),
    answer,
  );
  file.outcome = { ...outcome, text: `Row ${row.place + 1}: ${outcome.text}` };
  if (answer.taught?.id) {
    lesson.correction = { id: answer.taught.id, source: row.source, target };
    noteTaught(file.pair);
  }
  draft(file);
  return answer;
}

async function sendRows(file, rows) {
  for (const row of rows) setOwn(file, row, withSent(row.own, row.own.target));
  const sent = new Map(rows.map((row) => [row.id, { row, own: row.own }]));
  try {
    const answer = await (rows[0].own.lesson
      ? sendConfirmation(file, rows[0])
      : ask(file, "POST", "/edits", rows.map(editOf)));
    for (const { id, edited_at } of answer.rows.filter(({ id }) => sent.has(id))) {
      const { row, own } = sent.get(id);
      if (row.own)
        setOwn(file, row, row.own === own ? null : { ...row.own, base: edited_at, sent: [] });
    }
  } catch (error) {
    if (error.status === 409 && (await findConflicts(file, rows))) return;
    // A row that is refused goes last, so that it holds up no other.
    if (error.status && file.unsent.delete(rows[0])) file.unsent.add(rows[0]);
    throw error;
  }
}

/** Two tabs have changed one pasted text. This tab's version becomes a text of its own. */
function branch(file) {
  const { pair, ownText } = file;
  const copy = newFile(pair);
  copy.notice = problem(
    "Another tab changed that text. Both versions are open now, and this one is yours.",
  );
  setOwnText(copy, { ...ownText, base: "", sent: [] });
  setOwnText(file, null);
  copy.isSeen = true;
  pair.files.push(copy);
  if (pair.file === file) pair.file = copy;
  save(copy);
}

async function create(file, text) {
  const answer = await call(file.pair, "POST", "page/files", { body: new Blob([text]) });
  const { ownText } = file;
  setOwnText(file, null);
  file.id = answer.id;
  setOwnText(file, ownText);
  take(file, answer);
}

async function sendText(file) {
  const { text, base, sent, caret } = file.ownText;
  if (![base, text, ...sent].includes(file.text)) return branch(file);
  setOwnText(file, withSent(file.ownText, text));
  try {
    if (file.id) await ask(file, "POST", "/text", { text, after_caret: text.slice(caret) });
    else if (text) await create(file, text);
    setOwnText(file, file.ownText.text === text ? null : { ...file.ownText, base: text, sent: [] });
  } catch (error) {
    if (error.status === 409) return ask(file, "GET", "");
    if (error.status !== 400 && error.status !== 413) throw error;
    const message =
      error.status === 413
        ? "It is too long to paste. Save it as a .txt file, and open that."
        : error.message;
    file.refusal = { text, message };
  }
}

async function retract(file) {
  const [{ correction }] = file.retractions;
  if (correction) await forget(file.pair, correction);
  file.retractions.shift();
  file.outcome = news(correction ? "Undone. Its correction is taken back." : "Undone.");
  file.needsNewDrafts = true;
}

async function askForNewDrafts(file) {
  await ask(file, "POST", "/redraft");
  file.needsNewDrafts = false;
}

export const isTextRefused = ({ ownText, refusal }) =>
  Boolean(ownText) && ownText.text === refusal?.text;

/** Return the next request to make, if any. Edits go before the text that could move their rows. */
function nextRequest(file) {
  if (file.isGone) return null;
  if (file.id && !file.revision) return () => ask(file, "GET", "");
  placeStrays(file);
  const rows = batchOf(file);
  if (rows.length) return () => sendRows(file, rows);
  if (file.retractions.length) return () => retract(file);
  if (file.ownText && !isTextRefused(file)) return () => sendText(file);
  return file.needsNewDrafts ? () => askForNewDrafts(file) : null;
}

async function sendAll(file) {
  for (let send; (send = nextRequest(file)); changed()) {
    await send();
    delete file.failures.following;
    if (file.due && !file.drafting) draft(file);
  }
}

/** The promise is kept when all is sent, or on a failure. */
export function save(file) {
  file.saving ??= trying(file, "saving", () => sendAll(file)).then(() => {
    file.saving = null;
    changed();
  });
  return file.saving;
}

export function saveSoon(file) {
  file.pause ??= setTimeout(() => {
    file.pause = null;
    save(file);
  }, PAUSE_MS);
}

export const hasUnsent = (file) =>
  !file.isGone && Boolean(file.unsent.size || file.ownText || file.retractions.length);

async function follow(file) {
  if (file.isFollowing || file.isGone || !file.revision) return;
  file.isFollowing = true;
  await trying(file, "following", () => ask(file, "GET", ""));
  file.isFollowing = false;
  if (file.needsNewDrafts) save(file);
  else if (!file.drafting && (file.due || file.failures.drafting)) draft(file);
}

/** Try again what has failed, and fetch what other tabs or a new model have changed. */
export function catchUp() {
  for (const file of state.pairs.flatMap((pair) => pair.files)) {
    if (hasUnsent(file) || file.failures.saving || file.needsNewDrafts) save(file);
    if (isOnShow(file) && !document.hidden) follow(file);
  }
}
