// Tags, which show as marks. Offsets are those of the text, in which a tag is spelled out.

import { element } from "./elements.js";
import { state } from "./state.js";

const CODE = String.raw`</?g\d+>|<x\d+/>`;
// Only by name, since `<unnamed>` is a word to translate.
const HTML_NAMES =
  "a|abbr|b|bdi|big|blockquote|br|button|cite|code|dd|del|div|dl|dt|em|font|h[1-6]|hr|i|img|ins|kbd|label|" +
  "li|mark|ol|p|pre|q|qt|s|samp|small|span|strong|sub|sup|table|td|th|tr|tt|u|ul|var|wbr";
const HTML = String.raw`</?(?:${HTML_NAMES})(?:\s[^<>=]*=[^<>]*|\s*/?)>`;
const [CODES, HTML_TAGS, TAGS] = [CODE, HTML, `${CODE}|${HTML}`].map(
  (own) => new RegExp(`(${own})`, "i"),
);

/** Return text and marks in turn: every odd piece is a mark. */
export const cutAtMarks = (text) => text.split(state.showsHtmlAsText ? CODES : TAGS);
export const marksIn = (text) => cutAtMarks(text).filter((_, i) => i % 2);
export const hasHtml = (text) => HTML_TAGS.test(text);

/** Like `cutAtMarks`, at whatever may be a tag. */
export const cutAtTags = (text) => text.split(/(<\/?[A-Za-z][\w:.-]*(?:\s[^<>=]*=[^<>]*|\s*\/?)>)/);

export function markView(tag) {
  const [, slash, name] = /^<(\/?)(?:[gx](?=\d))?(\w+)/i.exec(tag);
  const shape = slash ? "closing" : /\/>$|^<(br|hr|img|wbr)\b/i.test(tag) ? "lone" : "opening";
  const properties = {
    className: `tag ${shape}`,
    contentEditable: "false",
    title: tag,
    role: "img",
    ariaLabel: tag,
  };
  const view = element("span", properties, name);
  view.dataset.tag = tag;
  return view;
}

export const withMarks = (text) =>
  cutAtMarks(text)
    .map((piece, i) => (i % 2 ? markView(piece) : piece))
    .filter(Boolean);

export function textIn(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  return node.dataset?.tag ?? [...node.childNodes].map(textIn).join("");
}

export function offsetIn(root, node, offset) {
  const range = new Range();
  range.setStart(root, 0);
  range.setEnd(node, offset);
  return textIn(range.cloneContents()).length;
}

/** Return the offset that a pointer's event is nearest to, or null outside `root`. */
export function offsetUnder(root, { clientX, clientY }) {
  const found = document.caretPositionFromPoint?.(clientX, clientY);
  return found && root.contains(found.offsetNode)
    ? offsetIn(root, found.offsetNode, found.offset)
    : null;
}

function boundary(root, offset) {
  const nodes = [...root.childNodes].filter((node) => node.nodeName !== "BR");
  for (const [place, node] of nodes.entries()) {
    const { length } = textIn(node);
    if (node.nodeType === Node.TEXT_NODE && offset <= length) return [node, Math.max(offset, 0)];
    if (offset <= 0) return [root, place];
    offset -= length;
  }
  return [root, nodes.length];
}

export function rangeIn(root, start, end) {
  const range = new Range();
  range.setStart(...boundary(root, start));
  range.setEnd(...boundary(root, end));
  return range;
}
