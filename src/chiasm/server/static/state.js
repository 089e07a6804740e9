// The page's one state. Actions change it and call `changed`; views draw it and hold none of it.
//
// A sentence is an object that lasts as long as its source is in the text, and its source never
// changes. An action holds its sentence and its pair, so a late reply cannot land on another.

export const state = {
  key: "",
  isLocked: false,
  canTeach: false,
  text: "",
  caret: 0, // in the text, after the last edit
  pairs: [],
  pair: null,
};

export const newPair = ({ name, langpair, completes }) => ({
  name,
  langpair,
  completes, // whether its model can go on from what is typed
  sentences: [],
  gaps: [""], // before each sentence, and after the last
  translated: "", // the text that the sentences are of
  failure: null, // of the last attempt to translate
  chosen: null,
  aside: [], // sentences with work in them, whose source has left the text
  corrections: [],
  listFailure: null,
});

export const newSentence = (source) => ({
  source,
  occurrence: 0, // among the sentences with this source
  draft: null,
  alternatives: [],
  picked: null, // an alternative; it outranks what was typed, which outranks the draft
  typed: null,
  message: null,
  isTeaching: false,
});

/** The draft on show, or null if the user's own text is. */
export const shownDraft = ({ picked, typed, draft }) => picked ?? (typed === null ? draft : null);
export const textOf = (sentence) => shownDraft(sentence)?.text ?? sentence.typed;
export const hasWork = ({ picked, typed }) => picked !== null || typed !== null;
export const wholeText = ({ sentences, gaps }) =>
  sentences.map((sentence, i) => gaps[i] + textOf(sentence)).join("") + gaps.at(-1);

const listeners = [];
export const onChange = (listener) => listeners.push(listener);
export function changed() {
  if (state.pair) for (const listener of listeners) listener(state.pair);
}
