// Changes that the server has not stored yet. The browser's storage has each until it does.
//
// Every tab writes under its own name, so that none replaces another's. A tab that opens a file
// takes over all that it finds for it.

import { changeRow, isUntouched } from "./state.js";

const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");
const prefixOf = (file) => `chiasm ${file.id ?? file.pair.langpair} `;
const keyOf = (file, part) => `${prefixOf(file)}${part} ${TAB}`;

function store(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // Storage is full or forbidden. The page still warns before it closes with unsent work.
  }
}

function stored(file) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(file)));
    return keys.map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key }));
  } catch {
    return [];
  }
}

/**
 * `own` has a `target` and a `state`; its `base`, the row's `edited_at` as the user saw it; the
 * texts `sent` without an answer; and a `lesson` if it is to be taught.
 */
export function setOwn(file, row, own) {
  changeRow(file, row, { own, isInConflict: Boolean(own && row.isInConflict) });
  file.unsent[own ? "add" : "delete"](row);
  store(keyOf(file, row.id), own && { ...own, id: row.id, source: row.source });
}

/** `own` has a `text`, the `base` text that it changes, and the texts `sent` without an answer. */
export function setOwnText(file, own) {
  file.ownText = own;
  store(keyOf(file, "text"), own);
}

/** Keep the change of a row that has left the file. */
export function strand(file, row) {
  const stray = {
    ...row.own,
    id: row.id,
    source: row.source,
    key: keyOf(file, `${row.id}@${file.revision}`),
  };
  setOwn(file, row, null);
  store(stray.key, stray);
  file.strays.push(stray);
}

export function dropStray(file, stray) {
  file.strays = file.strays.filter((other) => other !== stray);
  store(stray.key, null);
}

/** Put each stray change into its own row, or else into a new one with its source. */
export function placeStrays(file, isNew = () => false) {
  for (const stray of file.strays) {
    const { id, source, target, state, base, sent, lesson } = stray;
    const same = file.byId.get(id);
    const isSame = same?.source === source;
    const row = isSame
      ? same
      : file.rows.find((each) => each.source === source && isNew(each) && isUntouched(each));
    if (!row || row.own) continue;
    dropStray(file, stray);
    setOwn(file, row, {
      target,
      state,
      base: (isSame ? base : null) ?? row.edited_at,
      sent,
      lesson,
    });
  }
}

export function takeOverUnsent(file) {
  for (const { key, ...own } of stored(file)) {
    if (key.endsWith(TAB)) continue;
    if (!("text" in own)) file.strays.push({ ...own, key });
    else if (!file.ownText) {
      setOwnText(file, own);
      store(key, null);
    }
  }
}

export function forgetUnsent(file) {
  for (const { key } of stored(file)) store(key, null);
}
