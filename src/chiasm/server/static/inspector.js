// Where a word comes from: its source words, its rule, and a sentence that taught the rule.

import { byId, element, note } from "./elements.js";
import { directionOf, line } from "./text.js";

const MARGIN = 8;
const ORIGINS = {
  memory: "The whole sentence is in the translation memory.",
  learned: "You taught this whole sentence.",
};
const CAUSES = {
  unknown: "None: the model does not know this word, and copied it.",
  placeholder: "None: placeholders come through as they are.",
  glossary: "None: the term is from the glossary.",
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
  if (rule.cause) return entry("Rule", note(CAUSES[rule.cause]));
  const sides = element(
    "p",
    { className: "rule" },
    ruleSide(rule.source, directionOf(draft.source)),
    element("span", { className: "arrow" }, "→"),
    ruleSide(rule.target, directionOf(draft.text)),
  );
  const { example } = rule;
  if (rule.is_learned) return [...entry("Rule", sides), ...entry("", note("From your corrections."))];
  if (rule.is_from_engine) return [...entry("Rule", sides), ...entry("", note("From the engine."))];
  if (!example) return entry("Rule", sides);
  const sentence = entry("Training sentence", line(example.source), line(example.target));
  return [...entry("Rule", sides), ...sentence];
}

function explanation(draft, word) {
  if (!["decoder", "engine"].includes(draft.origin)) {
    return [...entry("Source", line(draft.source)), ...entry("", note(ORIGINS[draft.origin]))];
  }
  const rule = draft.rules[word.rule];
  const reason = rule ? ruleEntries(draft, rule) : [];
  return [...entry("Source words", sourceLine(draft, word, rule)), ...reason];
}

const box = byId("inspector");
let pointed = null;

/** Beside the word's line if there is room. Else above it, clear of the editor, or else below. */
function wantedCorner({ top, bottom, left }, windowHeight) {
  const beside = byId("translation").getBoundingClientRect().left - MARGIN - box.offsetWidth;
  if (beside >= MARGIN) return [beside, top - MARGIN];
  const above = top - MARGIN - box.offsetHeight;
  return [left, above >= MARGIN || top > windowHeight - bottom ? above : bottom + MARGIN];
}

function place() {
  if (!pointed) return;
  const { top, bottom, left } = pointed.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const within = (wanted, most) => `${Math.max(MARGIN, Math.min(wanted, most - MARGIN))}px`;
  const [x, y] = wantedCorner({ top, bottom, left }, clientHeight);
  box.style.left = within(x, clientWidth - box.offsetWidth);
  box.style.top = within(y, clientHeight - box.offsetHeight);
  box.style.visibility = bottom < 0 || top > clientHeight ? "hidden" : "";
}

/** Explain a word beside it, and light the other words of its rule. With null, stop. */
export function inspect(span) {
  if (span === pointed) return;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit", "pointed");
  pointed?.removeAttribute("aria-describedby");
  pointed = span?.word ? span : null;
  box.hidden = !pointed;
  if (!pointed) return;
  for (const other of span.parentElement.children) {
    if (span.word.rule !== null && other.word.rule === span.word.rule) other.classList.add("lit");
  }
  span.classList.add("lit", "pointed");
  span.setAttribute("aria-describedby", box.id);
  box.replaceChildren(element("dl", {}, ...explanation(span.draft, span.word)));
  place();
}

/** Follow the word after the page has changed. */
export const drawInspector = () => (pointed?.isConnected ? place() : inspect(null));

addEventListener("scroll", place);
addEventListener("resize", place);
