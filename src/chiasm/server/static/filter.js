// Which rows are shown, and what the text to find matches in them.

import { cutAtTags } from "./marks.js";
import { isDone, stateOf, textOf } from "./state.js";

const inState =
  (...states) =>
  (row) =>
    states.includes(stateOf(row));

export const KINDS = {
  all: ["All rows", () => true],
  unconfirmed: ["Not confirmed", (row) => !isDone(row)],
  empty: ["Empty", (row) => !textOf(row).trim()],
  draft: ["Drafts", inState("draft")],
  edited: ["Edited", inState("edited")],
  confirmed: ["Confirmed", inState("confirmed")],
  given: ["From the file", inState("translated", "unreviewed", "locked")],
  findings: ["With findings", (row) => row.findings.length > 0 || row.isInConflict],
  errors: ["With errors", (row) => row.findings.some(({ severity }) => severity === "error")],
};

export const patternOf = ({ find, matchesCase }) =>
  new RegExp(find.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), matchesCase ? "gu" : "giu");

/** Return the start and the end of each match. None is in a tag. */
export function matchesIn(text, pattern) {
  let end = 0;
  return cutAtTags(text).flatMap((piece, i) => {
    const start = end;
    end += piece.length;
    return i % 2
      ? []
      : [...piece.matchAll(pattern)].map(({ index, 0: found }) => [
          start + index,
          start + index + found.length,
        ]);
  });
}

export const replaced = (text, pattern, replacement) =>
  cutAtTags(text)
    .map((piece, i) => (i % 2 ? piece : piece.replace(pattern, () => replacement)))
    .join("");

/** The rows to `keep` stay although they no longer pass, so that none vanishes while it is edited. */
export function applyFilter(file, keep = []) {
  const { filter, rows } = file;
  if (filter.kind === "all" && !filter.find) file.shown = rows;
  else {
    const [pattern, kept, [, passes]] = [patternOf(filter), new Set(keep), KINDS[filter.kind]];
    const holds = (row) =>
      !filter.find || [row.source, textOf(row)].some((text) => matchesIn(text, pattern).length);
    file.shown = rows.filter((row) => kept.has(row) || (passes(row) && holds(row)));
  }
  if (placeInShown(file, file.chosen) < 0) file.chosen = file.shown[0] ?? null;
}

/** Return -1 if the row is not shown. Shown rows are in order, so this is a binary search. */
export function placeInShown({ shown }, row) {
  let [low, high] = [0, shown.length];
  while (row && low < high) {
    const middle = (low + high) >> 1;
    if (shown[middle].place < row.place) low = middle + 1;
    else high = middle;
  }
  return row && shown[low] === row ? low : -1;
}
