// What outlives a reload: the pair, in the address, and the text and edits, in the tab's storage.

import { hasWork, newSentence, state } from "./state.js";

const NAME = "chiasm";

function workIn({ sentences, aside }) {
  const worked = [...sentences.filter(hasWork), ...aside];
  return worked.map(({ source, occurrence, picked, typed }) => ({ source, occurrence, picked, typed }));
}

export function saveWork() {
  const work = Object.fromEntries(state.pairs.map((pair) => [pair.langpair, workIn(pair)]));
  try {
    sessionStorage.setItem(NAME, JSON.stringify({ text: state.text, work }));
  } catch {
    // Storage is full or forbidden. The page works without it.
  }
}

function savedWork() {
  try {
    return JSON.parse(sessionStorage.getItem(NAME));
  } catch {
    return null;
  }
}

export function savePair() {
  history.replaceState(null, "", `?${new URLSearchParams({ langpair: state.pair.langpair })}`);
}

/** Edits are first set aside. The translation then puts each back in its sentence. */
export function restoreSaved() {
  const saved = savedWork();
  state.text ||= saved?.text ?? "";
  for (const pair of state.pairs) {
    const work = saved?.work[pair.langpair] ?? [];
    pair.aside = work.map((sentence) => ({ ...newSentence(sentence.source), ...sentence }));
  }
  const langpair = new URLSearchParams(location.search).get("langpair");
  state.pair = state.pairs.find((pair) => pair.langpair === langpair) ?? state.pairs[0];
}
