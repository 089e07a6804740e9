// Which sentence of an edited text is which sentence of the text before.

import { hasWork, newSentence } from "./state.js";

function countAfterCaret(sources, text, caret) {
  let end = 0;
  return sources.filter((source) => {
    const start = text.indexOf(source, end);
    end = start + source.length;
    return start >= caret;
  }).length;
}

/** Match the unchanged sentences at both ends. Among repeats, only the caret tells which is new. */
function matchEnds(old, sources, afterCaret) {
  const found = sources.map(() => null);
  const most = Math.min(old.length, sources.length);
  let [head, tail] = [0, 0];
  const extendTail = (limit) => {
    while (tail < limit && old.at(-1 - tail).source === sources.at(-1 - tail)) {
      found[sources.length - 1 - tail] = old.at(-1 - tail);
      tail += 1;
    }
  };
  extendTail(Math.min(most, afterCaret));
  for (; head + tail < most && old[head].source === sources[head]; head += 1) found[head] = old[head];
  extendTail(most - head);
  return found;
}

function occurrences(sources) {
  const counts = new Map();
  return sources.map((source) => counts.set(source, (counts.get(source) ?? 0) + 1).get(source));
}

/** Return a sentence for each source, an old one where there is one, and the work left over. */
export function identify({ sentences, aside }, sources, text, caret) {
  const found = matchEnds(sentences, sources, countAfterCaret(sources, text, caret));
  const [taken, numbers] = [new Set(found), occurrences(sources)];
  const spare = [...sentences, ...aside].filter((sentence) => !taken.has(sentence));
  const take = (fits) => {
    const place = spare.findIndex(fits);
    return place < 0 ? null : spare.splice(place, 1)[0];
  };
  sources.forEach((source, i) => {
    found[i] ??= take((old) => old.source === source && old.occurrence === numbers[i]);
  });
  sources.forEach((source, i) => {
    found[i] ??= take((old) => old.source === source) ?? newSentence(source);
    found[i].occurrence = numbers[i];
  });
  return { sentences: found, aside: spare.filter(hasWork) };
}
