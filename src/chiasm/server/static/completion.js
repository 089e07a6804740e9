// The offer of the rest of a translation, after what has been typed of it.
//
// It is drawn behind the box, and the box's text changes only when the user takes it. An offer is
// shown only while it goes on from the text, so an answer that comes late does no harm.

import { box, frame, hasFocus, insert, isComposing, selection } from "./box.js";
import { byId, update } from "./elements.js";
import { cutAtTags, textIn, withMarks } from "./marks.js";
import { call, isCancelled } from "./server.js";
import { state } from "./state.js";
import { draftsOf } from "./suggestions.js";

const PAUSE_MS = 60;
const NEXT_WORD = /^\s*(?:<[^<>]*>|[\p{L}\p{M}\p{N}_]+|\S)/u;
const SENTENCE_END = /[\p{Sentence_Terminal}…][\s\p{Pe}\p{Pf}\p{Pi}"']*$/u;

const [typedPart, restPart, hint] = ["ghost-typed", "ghost-rest", "offer"].map(byId);
let offer = null; // { row, text, isAwaited, isTaken }, or null until the user types and after Esc
let pause;

const isAtEnd = () => hasFocus() && !isComposing && selection()[0] === textIn(box).length;
const isFinished = (text) =>
  SENTENCE_END.test(
    cutAtTags(text)
      .filter((_, i) => i % 2 === 0)
      .join("")
      .slice(-20),
  );

function rest() {
  const typed = textIn(box);
  const applies =
    offer?.row === state.pair.file.chosen && offer.text.startsWith(typed) && isAtEnd();
  return applies ? offer.text.slice(typed.length) : "";
}

export function drawOffer() {
  const shown = rest();
  for (const [part, text] of [
    [typedPart, shown && textIn(box)],
    [restPart, shown],
  ]) {
    if (textIn(part) !== text) part.replaceChildren(...withMarks(text));
  }
  const forward = frame.dir === "rtl" ? "←" : "→";
  update(
    hint,
    "textContent",
    shown
      ? `Take the rest (Tab). Ctrl+${forward} takes a word.`
      : "Ctrl+Enter confirms. Alt+↓ and ↑ change rows.",
  );
  update(hint, "disabled", !shown);
}

async function ask(pair, own) {
  try {
    const body = { text: own.row.source, prefix: textIn(box) };
    own.text = (await call(pair, "POST", "page/completion", { body, lane: "completion" })).text;
  } catch (error) {
    if (isCancelled(error)) return;
    // Typing goes on without an offer. Saving reports a server that is down.
  }
  own.isAwaited = false;
  if (offer === own && own.isTaken && rest()) insert(rest());
  drawOffer();
}

function afterInput() {
  const [{ pair }, typed] = [state, textIn(box)];
  const row = pair.file.chosen;
  clearTimeout(pause);
  const earlier = offer?.row === row && !isFinished(typed) ? [offer.text] : [];
  const text = [draftsOf(row)[0]?.text, ...earlier].find((own) => own?.startsWith(typed));
  const isAwaited = text === undefined && pair.completes && isAtEnd() && !isFinished(typed);
  offer = { row, text: text ?? "", isAwaited, isTaken: false };
  if (isAwaited) pause = setTimeout(ask, PAUSE_MS, pair, offer);
  drawOffer();
}

function withdraw() {
  clearTimeout(pause);
  offer = null;
  drawOffer();
}

/** Tab keeps the focus while an offer is on its way, and takes it unless the user types on. */
function onKey(event) {
  const shown = rest();
  if (!(shown || offer?.isAwaited) || event.isComposing || event.shiftKey || event.metaKey) return;
  const byWord = event.ctrlKey || event.altKey;
  if (event.key === "Tab" && !byWord && shown) insert(shown);
  else if (event.key === "Tab" && !byWord) offer.isTaken = true;
  else if (event.key === (frame.dir === "rtl" ? "ArrowLeft" : "ArrowRight") && byWord && shown) {
    insert(NEXT_WORD.exec(shown)?.[0] ?? shown);
  } else if (event.key === "Escape") withdraw();
  else return;
  event.preventDefault();
}

export function startCompletion() {
  for (const kind of ["input", "compositionend"]) box.addEventListener(kind, afterInput);
  box.addEventListener("keydown", onKey);
  box.addEventListener("blur", () => queueMicrotask(withdraw));
  document.addEventListener("selectionchange", drawOffer);
  hint.onclick = () => insert(rest());
}
