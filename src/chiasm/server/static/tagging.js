// Placing and moving the marks of the chosen row.

import { box, frame, selection, setText } from "./box.js";
import { button, byId, update } from "./elements.js";
import { cutAtMarks, hasHtml, markView, marksIn, offsetIn, offsetUnder, textIn } from "./marks.js";
import { changed, state, textOf } from "./state.js";

const [section, list, html, asText] = ["tagging", "tags", "html", "as-text"].map(byId);
const words = new Intl.Segmenter(undefined, { granularity: "word" });
let drawn = null;
let dragged = null;

function placedMarks(text) {
  let end = 0;
  const pieces = cutAtMarks(text).map((tag) => ({ tag, start: end, end: (end += tag.length) }));
  return pieces.filter((_, i) => i % 2);
}

/** Pair each of the source's tags with its mark in the target, which has no `start` if missing. */
function wantedMarks(row) {
  const spare = placedMarks(textOf(row));
  return marksIn(row.source).map((tag) => {
    const place = spare.findIndex((mark) => mark.tag === tag);
    return place < 0 ? { tag } : spare.splice(place, 1)[0];
  });
}

function put({ tag, start = 0, end = 0 }, offset) {
  const text = textIn(box);
  const rest = text.slice(0, start) + text.slice(end);
  const at = offset >= end ? offset - (end - start) : Math.min(offset, start);
  setText(rest.slice(0, at) + tag + rest.slice(at), at + tag.length);
}

/** Return the offsets between words, spaces and marks. */
function stops(text) {
  let end = 0;
  const lengths = cutAtMarks(text).flatMap((piece, i) =>
    i % 2 ? [piece] : [...words.segment(piece)].map((w) => w.segment),
  );
  return [0, ...lengths.map(({ length }) => (end += length))];
}

function nudge(isForward) {
  const [text, [caret]] = [textIn(box), selection()];
  const mark = placedMarks(text).find(({ start, end }) => start === caret || end === caret);
  if (!mark) return false;
  const to = isForward
    ? stops(text).find((stop) => stop > mark.end)
    : stops(text).findLast((stop) => stop < mark.start);
  if (to !== undefined) put(mark, to);
  return true;
}

function onKey(event) {
  if (event.key === "," && (event.ctrlKey || event.metaKey)) {
    const missing = wantedMarks(state.pair.file.chosen).find(({ start }) => start === undefined);
    if (missing) put(missing, selection()[1]);
    event.preventDefault();
  } else if (event.altKey && event.shiftKey && ["ArrowLeft", "ArrowRight"].includes(event.key)) {
    if (nudge((event.key === "ArrowRight") === (frame.dir === "ltr"))) event.preventDefault();
  }
}

function startDrag(event) {
  const start =
    event.target.dataset?.tag && offsetIn(box, event.target, 0) - event.target.dataset.tag.length;
  dragged = placedMarks(textIn(box)).find((mark) => mark.start === start);
  if (dragged) event.dataTransfer.setData("text/plain", dragged.tag);
}

function drop(event) {
  const offset = offsetUnder(box, event);
  if (dragged && offset !== null) put(dragged, offset);
  dragged = null;
  event.preventDefault();
}

export function drawTags({ chosen }) {
  const marks = chosen ? wantedMarks(chosen) : [];
  update(html, "hidden", !chosen || !hasHtml(chosen.source));
  update(section, "hidden", !marks.length && html.hidden);
  const key = JSON.stringify(marks.map(({ tag, start }) => [tag, start === undefined]));
  if (key === drawn) return;
  drawn = key;
  const view = ({ tag, start }, i) => {
    const place = () => put(wantedMarks(state.pair.file.chosen)[i], selection()[1]);
    return button(markView(tag), place, {
      tabIndex: -1,
      className: start === undefined ? "quiet missing" : "quiet",
    });
  };
  list.replaceChildren(...marks.map(view));
}

export function startTagging() {
  box.addEventListener("keydown", onKey);
  Object.assign(box, { ondragstart: startDrag, ondrop: drop, ondragend: () => (dragged = null) });
  asText.onchange = () => {
    state.showsHtmlAsText = asText.checked;
    changed();
  };
}
