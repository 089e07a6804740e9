// What the model offers for the chosen row: its fuzzy match and its alternatives.

import { setText } from "./box.js";
import { button, byId, element, note, setChildren, update, viewsOf } from "./elements.js";
import { withMarks } from "./marks.js";
import { call, isCancelled } from "./server.js";
import { changed, state, textOf } from "./state.js";
import { directionOf, line, percent } from "./text.js";

/** Rows that are only passed through cost the server nothing. */
const PAUSE_MS = 80;
const [facts, match, alternatives] = ["facts", "match", "alternatives"].map(byId);
const [noAlternative, failure] = [note("The model has no other translation."), note()];
let asked = { drafts: [] }; // with the `row`, the pair's `knowledge` then, and any `failure`
let pause;

export const draftsOf = (row) => (asked.row === row ? asked.drafts : []);

async function fetchDrafts(pair, own) {
  try {
    own.drafts = await call(pair, "POST", "page/alternatives", {
      body: { text: own.row.source },
      lane: "alternatives",
    });
  } catch (error) {
    if (!isCancelled(error)) own.failure = error;
  }
  changed();
}

function askIfStale({ pair, chosen, failures }) {
  const isBack = asked.failure && !asked.failure.status && asked.wasDown && !failures.following;
  asked.wasDown = Boolean(failures.following);
  if (asked.row === chosen && asked.knowledge === pair.knowledge && !isBack) return;
  asked = { row: chosen, knowledge: pair.knowledge, drafts: [] };
  clearTimeout(pause);
  pause = setTimeout(fetchDrafts, PAUSE_MS, pair, asked);
}

/** The match's source, with the words marked that the sentence lacks. */
function differences(matched, source) {
  const cut = (text) => text.split(/([\p{L}\p{M}\p{N}]+)/u);
  const own = new Set(cut(source.toLowerCase()));
  const isNew = (piece, i) => i % 2 && !own.has(piece.toLowerCase());
  return line(
    ...cut(matched).map((piece, i) => (isNew(piece, i) ? element("mark", {}, piece) : piece)),
  );
}

function choiceView(text) {
  const view = button("", () => setText(text), {
    className: "choice",
    dir: directionOf(text),
    translate: false,
  });
  view.append(...withMarks(text));
  return view;
}

const alternativeView = viewsOf(({ text }) => choiceView(text));
const matchView = viewsOf(({ match, source }) => [
  element("h3", {}, `Fuzzy match, ${percent(match.similarity)}`),
  differences(match.source, source),
  choiceView(match.target),
]);

function factsOf(row, [best]) {
  const unknown = [...new Set(best?.unknown_words)].map((word) => `\u2068${word}\u2069`);
  return `Row ${row.place + 1}.${unknown.length ? ` Unknown: ${unknown.join(", ")}` : ""}`;
}

export function drawSuggestions(file) {
  const { chosen } = file;
  if (!chosen || state.isLocked) return;
  askIfStale(file);
  const { drafts } = asked;
  for (const draft of drafts)
    update(alternativeView(draft), "ariaPressed", String(draft.text === textOf(chosen)));
  update(failure, "textContent", asked.failure?.message ?? "");
  update(facts, "textContent", factsOf(chosen, drafts));
  setChildren(alternatives, [
    ...drafts.map(alternativeView),
    drafts.length === 1 ? noAlternative : failure,
  ]);
  setChildren(match, drafts[0]?.match ? matchView(drafts[0]) : []);
}
