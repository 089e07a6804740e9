// Where a word comes from: its source words, its rule, and a sentence that taught the rule.

import { box, selection } from "./box.js";
import { byId, element, note } from "./elements.js";
import { rangeIn } from "./marks.js";
import { state, textOf } from "./state.js";
import { draftsOf } from "./suggestions.js";
import { directionOf, line } from "./text.js";

const ORIGINS = {
  memory: "The whole sentence is in the translation memory.",
  learned: "You taught this whole sentence.",
};

const entry = (title, ...lines) => [element("dt", {}, title), element("dd", {}, ...lines)];

function sourceLine(draft, word, rule) {
  const pieces = draft.source_pieces.map(({ text, place }) => {
    if (word.links.includes(place)) return element("mark", { className: "linked" }, text);
    return rule?.places.includes(place) ? element("mark", {}, text) : text;
  });
  return line(...pieces);
}

function ruleSide(symbols, dir) {
  const shown = symbols.flatMap((symbol) => [
    typeof symbol === "number" ? element("bdi", { className: "gap" }, `X${symbol}`) : symbol,
    " ",
  ]);
  return element("span", { dir }, ...shown);
}

function ruleEntries(draft, rule) {
  const sides = element(
    "p",
    { className: "rule" },
    ruleSide(rule.source, directionOf(draft.source)),
    element("span", { className: "arrow" }, "→"),
    ruleSide(rule.target, directionOf(draft.text)),
  );
  const { example } = rule;
  if (rule.is_learned)
    return [...entry("Rule", sides), ...entry("", note("From your corrections."))];
  if (rule.is_from_engine) return [...entry("Rule", sides), ...entry("", note("From the engine."))];
  if (!example || rule.cause)
    return [...entry("Rule", sides), ...entry("", note(rule.cause ?? ""))];
  const sentence = entry("Training sentence", line(example.source), line(example.target));
  return [...entry("Rule", sides), ...sentence];
}

function explanation(draft, word) {
  if (!["decoder", "engine"].includes(draft.origin)) {
    return [
      ...entry("Source", line(draft.source)),
      ...entry("", note(ORIGINS[draft.origin] ?? "")),
    ];
  }
  const rule = draft.rules[word.rule];
  const reason = rule ? ruleEntries(draft, rule) : [];
  return [...entry("Source words", sourceLine(draft, word, rule)), ...reason];
}

const panel = byId("inspector");
let pointer = null; // where the mouse is, while it is over the box
let explained = null;

function placedWords(draft) {
  let end = 0;
  const pieces = (draft?.pieces ?? []).map(({ text, word }) => ({
    word,
    start: end,
    end: (end += text.length),
  }));
  return pieces.filter(({ word }) => word);
}

const rangeOf = ({ start, end }) => rangeIn(box, start, end);
const highlight = (name, words) => CSS.highlights?.set(name, new Highlight(...words.map(rangeOf)));

function wordInQuestion(words) {
  const holdsPointer = ({ left, right, top, bottom }) =>
    left <= pointer.x && pointer.x <= right && top <= pointer.y && pointer.y <= bottom;
  const pointed =
    pointer && words.find((word) => [...rangeOf(word).getClientRects()].some(holdsPointer));
  const [caret] = selection();
  return pointed || words.find(({ end }, i) => caret < (words[i + 1]?.start ?? end));
}

/** Explain the word under the mouse, or else at the caret, if the text is one of the model's. */
export function drawInspector() {
  const { chosen } = state.pair.file;
  const draft = chosen && draftsOf(chosen).find(({ text }) => text === textOf(chosen));
  const words = placedWords(draft);
  const found = wordInQuestion(words);
  highlight(
    "unknown",
    words.filter(({ word }) => word.unknown),
  );
  highlight("explained", found && words.length > 1 ? [found] : []);
  if (found?.word === explained) return;
  explained = found?.word;
  panel.replaceChildren(...(found ? [element("dl", {}, ...explanation(draft, found.word))] : []));
}

export function startInspector() {
  const point = (place) => {
    pointer = place;
    drawInspector();
  };
  box.onpointermove = ({ pointerType, x, y }) => point(pointerType === "mouse" ? { x, y } : null);
  box.onpointerleave = () => point(null);
  box.addEventListener("keydown", () => (pointer = null));
  document.addEventListener("selectionchange", drawInspector);
}
