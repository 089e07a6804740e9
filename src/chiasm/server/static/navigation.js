// Moving about the translation, by pointer and by keyboard.

import { choose } from "./drafting.js";
import { box, editor } from "./editor-view.js";
import { byId } from "./elements.js";
import { inspect } from "./inspector.js";
import { state } from "./state.js";
import { firstWordOf, setTabStop } from "./translation-view.js";

const translation = byId("translation");
const isWord = (target) => target.matches(".word");

function neighbour(step) {
  const { sentences, chosen } = state.pair;
  return sentences[sentences.indexOf(chosen) + step] ?? chosen;
}

function moveAmongWords(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const all = [...translation.querySelectorAll(".word")];
  const here = all.indexOf(event.target);
  const forward = event.target.parentElement.dir === "rtl" ? -1 : 1;
  const targets = {
    ArrowRight: all[here + forward],
    ArrowLeft: all[here - forward],
    ArrowDown: firstWordOf(neighbour(1)),
    ArrowUp: firstWordOf(neighbour(-1)),
    Home: all[0],
    End: all.at(-1),
    Enter: box,
    " ": box,
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.focus();
}

function moveFromEditor(event) {
  if (event.isComposing) return;
  const step = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") firstWordOf(state.pair.chosen).focus();
  if (!step) return;
  event.preventDefault();
  choose(state.pair, neighbour(step));
  box.focus();
}

/** The editor leaves its old place, so the page is scrolled to keep the word where it was. */
function openAt(word) {
  const before = word.getBoundingClientRect().top;
  choose(state.pair, word.parentElement.sentence);
  scrollBy(0, word.getBoundingClientRect().top - before);
  box.scrollIntoView({ block: "nearest" });
  word.scrollIntoView({ block: "nearest" });
  setTabStop(word);
  inspect(word);
}

export function startNavigation() {
  translation.addEventListener("focusin", ({ target }) => isWord(target) && openAt(target));
  translation.addEventListener("focusout", () => inspect(null));
  translation.onclick = ({ target }) => {
    if (target.matches(".sentence")) firstWordOf(target.sentence).focus();
  };
  translation.onpointermove = ({ target }) => inspect(isWord(target) ? target : null);
  translation.onpointerleave = ({ pointerType }) => pointerType === "mouse" && inspect(null);
  translation.onkeydown = (event) => {
    if (event.key === "Escape") inspect(null);
    (editor.contains(event.target) ? moveFromEditor : moveAmongWords)(event);
  };
}
