// Taking in what the server says of a file. Answers may come in any order.

import { applyFilter } from "./filter.js";
import { news } from "./messages.js";
import { call } from "./server.js";
import { changeRow, changed, count, isDone, isPlaced } from "./state.js";
import { placeStrays, strand } from "./unsent.js";

function arrange(file, { rows, name, text, warnings }) {
  const [old, place] = [file.byId, file.chosen?.place ?? 0];
  const lasting = (row) => (old.get(row.id)?.source === row.source ? old.get(row.id) : {});
  file.rows = rows
    .filter((row) => row.unit)
    .map((row, place) => Object.assign(lasting(row), row, { place }));
  file.aside = rows.filter((row) => !row.unit);
  file.byId = new Map(file.rows.map((row) => [row.id, row]));
  for (const row of file.unsent) if (!isPlaced(file, row)) strand(file, row);
  Object.assign(file, { name, text: text ?? "", warnings, tally: { words: 0, doneWords: 0 } });
  for (const row of file.rows) count(file, row, 1);
  placeStrays(file, (row) => old.get(row.id) !== row);
  if (name) file.chosen ??= file.rows.find((row) => !isDone(row));
  if (!file.chosen || !isPlaced(file, file.chosen)) {
    file.chosen = file.rows[place] ?? file.rows.at(-1) ?? null;
  }
  applyFilter(file);
}

function noteModel({ pair }, model) {
  if (pair.model && pair.model !== model) {
    pair.knowledge += 1;
    for (const file of pair.files.filter(({ revision }) => revision)) {
      file.notice = news(
        "The model has changed. Untouched rows are drafted again, and your edits stay.",
      );
      file.needsNewDrafts = true;
    }
  }
  pair.model = model;
}

/** Take the answer to a request that was made at revision `since`, unless a newer one has come. */
export function take(file, answer, since = 0) {
  if (since <= answer.revision && answer.revision < file.revision) return;
  // The list of files may have named this one before the answer to opening it came.
  if (!since) file.pair.files = file.pair.files.filter((own) => own === file || own.id !== file.id);
  noteModel(file, answer.model);
  Object.assign(file, { revision: answer.revision, due: answer.due });
  if (answer.is_whole) return arrange(file, answer);
  for (const row of answer.rows)
    if (file.byId.has(row.id)) changeRow(file, file.byId.get(row.id), row);
  if (answer.rows.some((row) => row.state === "draft")) applyFilter(file, file.shown);
}

/** Call one of a file's routes, and take its answer. */
export async function ask(file, method, action, body, query) {
  const since = file.revision;
  try {
    const options = { body, query: { since, ...query } };
    const answer = await call(file.pair, method, `page/files/${file.id}${action}`, options);
    take(file, answer, since);
    return answer;
  } catch (error) {
    file.isGone ||= error.status === 404;
    throw error;
  }
}

/** Do some work with the server, and keep its failure under the name of the `activity`. */
export async function trying(file, activity, work) {
  try {
    await work();
    delete file.failures[activity];
  } catch (error) {
    file.failures[activity] = error.message;
  }
  changed();
}
