// The editor of the chosen sentence: its source, its text, its fuzzy match and its alternatives.

import { button, byId, element, note, setChildren, viewsOf } from "./elements.js";
import { show } from "./messages.js";
import { changed, shownDraft, state, textOf } from "./state.js";
import { teach } from "./teaching.js";
import { directionOf, line, percent } from "./text.js";

export const editor = byId("editor");
export const box = byId("correction");
const [source, facts, message, match, alternatives, teachButton, hint] = [
  "editor-source", "facts", "outcome", "match", "alternatives", "teach", "teach-hint",
].map(byId);
editor.remove();
editor.hidden = false;

let isAwaited = false; // whether the user is waiting here for the outcome of Teach

const ORIGINS = {
  memory: "Found whole in the memory.",
  learned: "You taught this whole sentence.",
  match: "The fuzzy match's translation, unchanged.",
};

function edit(change) {
  Object.assign(state.pair.chosen, change, { message: null });
  changed();
}

function factsOf(sentence) {
  const draft = shownDraft(sentence);
  const unknown = [...new Set(draft?.unknown_words)];
  const origin = draft ? ORIGINS[draft.origin] : "Edited.";
  return [
    origin ?? `${draft.origin === "engine" ? "From the engine. " : ""}Confidence ${percent(draft.confidence)}.`,
    ...unknown.flatMap((word, i) => [i ? ", " : " Unknown: ", element("bdi", {}, word)]),
  ];
}

/** The match's source, with the words marked that the sentence lacks. */
function differences(matched, sentenceSource) {
  const cut = (text) => text.split(/([\p{L}\p{M}\p{N}]+)/u);
  const own = new Set(cut(sentenceSource.toLowerCase()));
  const isNew = (piece, i) => i % 2 && !own.has(piece.toLowerCase());
  return line(...cut(matched).map((piece, i) => (isNew(piece, i) ? element("mark", {}, piece) : piece)));
}

function choiceView(text, change) {
  const properties = { className: "choice", dir: directionOf(text), translate: false };
  return button(text, () => edit(change), properties);
}

const matchView = viewsOf((draft) => {
  const { source, target, similarity } = draft.match;
  return [
    element("h3", {}, `Fuzzy match, ${percent(similarity)}`),
    differences(source, draft.source),
    choiceView(target, { picked: { text: target, origin: "match" } }),
  ];
});
const alternativeView = viewsOf((draft) => choiceView(draft.text, { picked: draft }));
const ownEdit = choiceView("", { picked: null });
const noAlternative = note("The model has no other translation.");

function drawChoices(sentence) {
  const drafts = sentence.alternatives.length ? sentence.alternatives : [sentence.draft];
  const views = drafts.map(alternativeView);
  if (sentence.typed) {
    // What was typed stays on offer, so that a pick does not destroy it.
    Object.assign(ownEdit, { textContent: sentence.typed, dir: directionOf(sentence.typed) });
    if (sentence.picked || document.activeElement === ownEdit) views.push(ownEdit);
  }
  for (const view of views) view.ariaPressed = view.textContent === textOf(sentence);
  setChildren(alternatives, sentence.alternatives.length === 1 ? [...views, noAlternative] : views);
  setChildren(match, sentence.draft.match ? matchView(sentence.draft) : []);
}

export function drawEditor({ chosen }) {
  if (!chosen) return;
  if (source.textContent !== chosen.source) source.replaceChildren(line(chosen.source));
  if (box.value !== textOf(chosen)) box.value = textOf(chosen);
  box.dir = directionOf(box.value);
  facts.replaceChildren(...factsOf(chosen));
  teachButton.hidden = !state.canTeach;
  hint.hidden = state.canTeach;
  drawChoices(chosen);
  const isNews = show(message, chosen.message) && chosen.message;
  if (isNews && isAwaited) message.scrollIntoView({ block: "nearest" });
  isAwaited &&= chosen.isTeaching;
}

box.oninput = () => edit({ typed: box.value, picked: null });
box.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
};
box.form.onsubmit = (event) => {
  event.preventDefault();
  isAwaited = state.canTeach;
  if (state.canTeach) teach(state.pair, state.pair.chosen);
};
