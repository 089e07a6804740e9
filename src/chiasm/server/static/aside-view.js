// Edits whose source sentence has left the text.

import { button, byId, element, setChildren, viewsOf } from "./elements.js";
import { changed, state, textOf } from "./state.js";
import { line } from "./text.js";

const rowOf = viewsOf((sentence) => {
  const discard = () => {
    state.pair.aside = state.pair.aside.filter((other) => other !== sentence);
    changed();
    byId(state.pair.aside.length ? "aside-title" : "source").focus();
  };
  const control = button("Discard", discard, { ariaLabel: `Discard: ${sentence.source}` });
  return element("li", {}, line(sentence.source), line(), control);
});

export function drawAside({ aside }) {
  for (const sentence of aside) {
    const target = rowOf(sentence).children[1];
    if (target.textContent !== textOf(sentence)) target.replaceWith(line(textOf(sentence)));
  }
  setChildren(byId("aside-list"), aside.map(rowOf));
  byId("aside").hidden = !aside.length;
}
