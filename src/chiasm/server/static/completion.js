// The offer of the rest of a translation, after what has been typed of it.
//
// It is drawn behind the box, and the box's text changes only when the user takes it. An offer is
// shown only while it goes on from the text, so an answer that comes late does no harm.

import { byId, update } from "./elements.js";
import { call } from "./server.js";
import { state } from "./state.js";

const PAUSE_MS = 60;
const NEXT_WORD = /^\s*(?:[\p{L}\p{M}\p{N}_]+|\S)/u;

const [frame, box, ghost, typedPart, restPart, hint] = [
  "typing", "correction", "ghost", "ghost-typed", "ghost-rest", "offer",
].map(byId);
let offer = null; // { sentence, text }, or null until the user types and after Esc
let roomKeptFor = null; // the sentence whose box keeps the height that a lost offer gave it
let isComposing = false;
let pause;

function rest() {
  const { value, selectionStart } = box;
  const isTyping = document.activeElement === box && selectionStart === value.length && !isComposing;
  const applies = isTyping && offer?.sentence === state.pair.chosen && offer.text.startsWith(value);
  return applies ? offer.text.slice(value.length) : "";
}

export function drawOffer() {
  const shown = rest();
  if (roomKeptFor !== state.pair.chosen) frame.style.minHeight = "";
  update(typedPart, "textContent", box.value);
  update(restPart, "textContent", shown);
  update(ghost, "dir", box.dir);
  hint.classList.toggle("idle", !shown);
}

async function ask(pair, own) {
  try {
    const body = { text: own.sentence.source, prefix: box.value };
    own.text = (await call(pair, "POST", "page/completion", body, "completion")).text;
  } catch {
    // Typing goes on without an offer. Drafting reports a server that is down.
  }
  drawOffer();
}

function afterInput() {
  const { pair } = state;
  clearTimeout(pause);
  roomKeptFor = null;
  const { text } = pair.chosen.draft;
  if (offer?.sentence !== pair.chosen || text.startsWith(box.value)) offer = { sentence: pair.chosen, text };
  const isWanted = pair.completes && !isComposing && box.selectionStart === box.value.length;
  if (isWanted && !offer.text.startsWith(box.value)) pause = setTimeout(ask, PAUSE_MS, pair, offer);
  drawOffer();
}

function withdraw() {
  clearTimeout(pause);
  offer = null;
  drawOffer();
}

/** A press on a button takes the focus. If the box then shrank, the release would miss the button. */
function onBlur() {
  if (offer) {
    roomKeptFor = offer.sentence;
    frame.style.minHeight = `${frame.getBoundingClientRect().height}px`;
  }
  withdraw();
}

/** Through the browser's own editing, so that Ctrl+Z takes it back. */
function take(text) {
  if (document.execCommand("insertText", false, text)) return;
  box.setRangeText(text, box.value.length, box.value.length, "end");
  box.dispatchEvent(new Event("input"));
}

function onKey(event) {
  const shown = rest();
  if (!shown || event.isComposing || event.shiftKey || event.metaKey) return;
  const forward = box.dir === "rtl" ? "ArrowLeft" : "ArrowRight";
  const byWord = event.ctrlKey || event.altKey;
  if (event.key === "Tab" && !byWord) take(shown);
  else if (event.key === forward && byWord) take(NEXT_WORD.exec(shown)?.[0] ?? shown);
  else if (event.key === "Escape") withdraw();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function setComposing(value) {
  isComposing = value;
  afterInput();
}

export function startCompletion() {
  box.addEventListener("input", afterInput);
  box.addEventListener("keydown", onKey);
  box.addEventListener("blur", onBlur);
  box.addEventListener("compositionstart", () => setComposing(true));
  box.addEventListener("compositionend", () => setComposing(false));
  for (const kind of ["selectionchange", "keyup", "pointerup"]) box.addEventListener(kind, drawOffer);
  hint.onpointerdown = (event) => event.preventDefault(); // the box keeps the focus
  hint.onclick = () => take(rest());
}
