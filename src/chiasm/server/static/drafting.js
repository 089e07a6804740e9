// Fetching drafts and alternatives. Neither touches what the user picked or typed.

import { identify } from "./identity.js";
import { problem } from "./messages.js";
import { call, isCancelled } from "./server.js";
import { changed, state } from "./state.js";

/** Views redraw when an object is replaced, so one that says the same is kept. */
const newer = (old, fresh) => (JSON.stringify(old) === JSON.stringify(fresh) ? old : fresh);

async function fetchAlternatives(pair, sentence) {
  try {
    const body = { text: sentence.source };
    const found = await call(pair, "POST", "page/alternatives", body, "alternatives");
    sentence.alternatives = newer(sentence.alternatives, found);
  } catch (error) {
    if (!isCancelled(error)) sentence.message ??= problem(`No alternatives. ${error.message}`);
  }
  changed();
}

/** Open the editor at a sentence. */
export function choose(pair, sentence) {
  if (sentence === pair.chosen) return;
  pair.chosen = sentence;
  changed();
  fetchAlternatives(pair, sentence);
}

function receive(pair, { drafts, gaps }, text, caret) {
  const place = Math.max(pair.sentences.indexOf(pair.chosen), 0);
  const sources = drafts.map((draft) => draft.source);
  Object.assign(pair, identify(pair, sources, text, caret), { gaps, translated: text, failure: null });
  pair.sentences.forEach((sentence, i) => (sentence.draft = newer(sentence.draft, drafts[i])));
  if (!pair.sentences.includes(pair.chosen)) {
    pair.chosen = pair.sentences[Math.min(place, drafts.length - 1)] ?? null;
  }
}

export async function translate(pair) {
  const { text, caret } = state;
  try {
    const reply = await call(pair, "POST", "page/drafts", { text }, `drafts ${pair.langpair}`);
    receive(pair, reply, text, caret);
    if (pair.chosen && pair === state.pair) fetchAlternatives(pair, pair.chosen);
  } catch (error) {
    if (!isCancelled(error)) pair.failure = error.message;
  }
  changed();
}
