// Where a word comes from: its source words, its rule, and a sentence that taught the rule.

import { element, note } from "./elements.js";

const HINTS = {
  decoder: "Point at a word of the translation. Or reach it with Tab, and move with the arrow keys.",
  memory: "The whole sentence is in the translation memory.",
  learned: "You taught this whole sentence.",
};
const CAUSES = {
  unknown: "None: the model does not know this word, and copied it.",
  placeholder: "None: placeholders come through as they are.",
  glossary: "None: the term is from the glossary.",
};

const entry = (title, ...lines) => [element("dt", {}, title), element("dd", {}, ...lines)];
const line = (text) => element("p", { dir: "auto" }, text);

function sourceLine(draft, word, rule) {
  const pieces = draft.source_pieces.map(({ text, place }) => {
    if (word.links.includes(place)) return element("mark", { className: "linked" }, text);
    return rule?.places.includes(place) ? element("mark", {}, text) : text;
  });
  return element("p", { dir: draft.source_direction }, ...pieces);
}

function ruleSide(symbols, dir) {
  const shown = symbols.flatMap((symbol) => [
    typeof symbol === "number" ? element("bdi", { className: "gap" }, `X${symbol}`) : symbol,
    " ",
  ]);
  return element("span", { dir }, ...shown);
}

function ruleEntries(draft, rule) {
  if (rule.cause) return entry("Rule", note(CAUSES[rule.cause]));
  const sides = element(
    "p",
    { className: "rule" },
    ruleSide(rule.source, draft.source_direction),
    element("span", { className: "arrow" }, "→"),
    ruleSide(rule.target, draft.direction),
  );
  const { example } = rule;
  if (rule.is_learned) return [...entry("Rule", sides), ...entry("", note("From your corrections."))];
  if (!example) return entry("Rule", sides);
  const sentence = entry("Training sentence", line(example.source), line(example.target));
  return [...entry("Rule", sides), ...sentence];
}

export function explanation(draft, word) {
  if (!word || draft.origin !== "decoder") {
    const source = element("p", { dir: draft.source_direction }, draft.source);
    return element("dl", {}, ...entry("Source", source), ...entry("", note(HINTS[draft.origin])));
  }
  const rule = draft.rules[word.rule];
  const reason = rule ? ruleEntries(draft, rule) : [];
  return element("dl", {}, ...entry("Source words", sourceLine(draft, word, rule)), ...reason);
}
