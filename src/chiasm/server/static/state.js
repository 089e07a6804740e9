// The page's one state. Actions change it and call `changed`; views draw it.
//
// A row is an object that lasts as long as its source is in the file. It has the server's fields,
// and `own` while it holds a change that the server has not stored. Answers never touch `own`, so
// none can replace typing. An action holds its file and its row, so none can land on another.

export const state = {
  key: "",
  isLocked: false,
  canTeach: false,
  pairs: [],
  pair: null,
  uploads: [], // files that are being opened, or were refused
  showsHtmlAsText: false,
  typedAt: 0,
};

export const newPair = ({ name, langpair, completes }) => ({
  name,
  langpair,
  completes, // whether its model can go on from what is typed
  files: [],
  file: null,
  model: null, // the version that last answered
  knowledge: 0, // counts the changes to the model and its corrections
  corrections: [],
  listFailure: null,
});

/** Pasted text has no name, and no id until the server has it. */
export const newFile = (pair, { id = null, name = "", text = "" } = {}) => ({
  pair,
  id,
  name,
  text,
  ownText: null, // a change to the pasted text that the server has not stored
  warnings: [],
  revision: 0,
  due: 0, // how many rows wait for a draft
  rows: [],
  byId: new Map(),
  aside: [],
  strays: [], // unstored changes that have no row
  unsent: new Set(), // the rows with `own`
  retractions: [], // the lessons of confirmations that were undone
  tally: { words: 0, doneWords: 0 }, // and the rows in each state
  filter: { kind: "all", find: "", matchesCase: false },
  shown: [], // the rows that pass the filter
  chosen: null,
  done: [], // steps to undo
  undone: [],
  starts: [], // places to draft from next
  failures: {}, // by activity
  saving: null, // the promises of the work that is under way
  drafting: null,
  isSeen: false, // whether this tab has shown it, or only lists it
  needsNewDrafts: false,
  isAwaited: false, // whether Copy or Download waits for its drafts
  isGone: false, // from the server
  notice: null,
  report: null, // of the last thing done to the whole file
  outcome: null, // of the last confirmation
});

export const textOf = (row) => (row.own ?? row).target;
export const stateOf = (row) => (row.own ?? row).state;
export const isUntouched = (row) => ["empty", "draft"].includes(stateOf(row));
export const isDone = (row) => ["confirmed", "translated", "locked"].includes(stateOf(row));
export const isPlaced = (file, row) => file.byId.get(row.id) === row;
export const isOnShow = (file) => state.pair.file === file;

export function count({ tally }, row, sign) {
  tally[stateOf(row)] = (tally[stateOf(row)] ?? 0) + sign;
  tally.words += sign * row.words;
  if (isDone(row)) tally.doneWords += sign * row.words;
}

/** The tally follows each change, so that no key costs a pass over the file. */
export function changeRow(file, row, fields) {
  count(file, row, -1);
  Object.assign(row, fields);
  count(file, row, 1);
}

const listeners = [];
export const onChange = (listener) => listeners.push(listener);
export function changed() {
  if (state.pair?.file) for (const listener of listeners) listener(state.pair.file);
}
