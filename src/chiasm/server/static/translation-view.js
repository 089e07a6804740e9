// The translation as running text, with the editor under the chosen sentence.

import { editor } from "./editor-view.js";
import { byId, element, setChildren, update, viewsOf } from "./elements.js";
import { news, problem, show, showInView } from "./messages.js";
import { shownDraft, state, textOf, wholeText } from "./state.js";
import { directionOf, percent } from "./text.js";

const ORIGIN_LABELS = { memory: "memory", learned: "taught", match: "match" };

const viewOf = viewsOf((sentence) => {
  const gap = document.createTextNode("");
  const words = element("span", { className: "sentence", sentence });
  return { gap, words, whole: element("span", {}, gap, words), drawn: null };
});
const lastGap = document.createTextNode("");
let copied = null; // "Copied." holds only while the translation is this text

export const firstWordOf = (sentence) => viewOf(sentence).words.querySelector(".word");

function wordView(text, word = null, draft = null) {
  const span = element("span", { className: "word", role: "button", tabIndex: -1, word, draft }, text);
  span.classList.toggle("unknown", Boolean(word?.unknown));
  return span;
}

function wordViews(sentence) {
  const draft = shownDraft(sentence);
  if (!draft?.pieces?.some(({ word }) => word)) return [wordView(textOf(sentence))];
  return draft.pieces.map(({ text, word }) => (word ? wordView(text, word, draft) : text));
}

function labelOf(sentence) {
  const draft = shownDraft(sentence);
  if (sentence.message?.text.startsWith("Not taught")) return "not taught";
  return draft ? (ORIGIN_LABELS[draft.origin] ?? percent(draft.confidence)) : "edited";
}

function drawSentence(sentence, gap, isChosen) {
  const view = viewOf(sentence);
  const { words } = view;
  const shown = shownDraft(sentence) ?? sentence.typed;
  update(view.gap, "data", gap);
  if (view.drawn !== shown) {
    const hadFocus = words.contains(document.activeElement);
    words.replaceChildren(...wordViews(sentence));
    words.dir = directionOf(textOf(sentence));
    view.drawn = shown;
    if (hadFocus) firstWordOf(sentence).focus();
  }
  update(words.dataset, "label", labelOf(sentence));
  words.classList.toggle("chosen", isChosen);
  if (isChosen && editor.parentNode !== view.whole) view.whole.append(editor);
  return view.whole;
}

/** The translation is one stop for Tab, in the chosen sentence. */
export function setTabStop(word) {
  for (const old of byId("translation").querySelectorAll('.word[tabindex="0"]')) old.tabIndex = -1;
  word.tabIndex = 0;
}

function drawFailure({ failure, sentences, translated }) {
  const isStale = sentences.length && translated !== state.text;
  const text = `${failure}${isStale ? " What follows translates an earlier text." : ""}`;
  show(byId("failure"), failure && problem(text));
  byId("retry").hidden = !failure;
}

export function drawTranslation(pair) {
  const { sentences, gaps, chosen } = pair;
  const views = sentences.map((sentence, i) => drawSentence(sentence, gaps[i], sentence === chosen));
  update(lastGap, "data", gaps.at(-1));
  setChildren(byId("translation"), [...views, lastGap]);
  update(byId("translation"), "dir", directionOf(wholeText(pair)));
  byId("translation").ariaBusy = pair.translated !== state.text && !pair.failure;
  byId("copy").hidden = !sentences.length;
  if (chosen && !viewOf(chosen).words.querySelector('[tabindex="0"]')) setTabStop(firstWordOf(chosen));
  if (copied !== wholeText(pair)) show(byId("copied"), null);
  drawFailure(pair);
}

byId("copy").onclick = async () => {
  copied = wholeText(state.pair);
  try {
    if (!navigator.clipboard) throw new Error("Browsers copy only on localhost or over HTTPS.");
    await navigator.clipboard.writeText(copied);
    showInView(byId("copied"), news("Copied."));
  } catch (error) {
    showInView(byId("copied"), problem(error.message));
  }
};
