// Users' text and figures, for display.

import { element } from "./elements.js";

const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u;

/** Decided by the majority of words, so that a copied name does not turn a sentence round. */
export function directionOf(text) {
  const words = text.replace(/<[^<>]*>/g, "").match(/[\p{L}\p{M}]+/gu) ?? [];
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length > words.length ? "rtl" : "ltr";
}

/** A target without words, such as an empty one, runs as its language does. */
export function targetDirection({ langpair }, text) {
  if (/\p{L}/u.test(text.replace(/<[^<>]*>/g, ""))) return directionOf(text);
  const { script } = new Intl.Locale(/\|([a-z]{2,3})\b/.exec(langpair)?.[1] ?? "und").maximize();
  return RIGHT_TO_LEFT.source.includes(`=${script}}`) ? "rtl" : "ltr";
}

/** A paragraph of strings and elements, in its own direction. */
export function line(...children) {
  const made = element("p", { className: "line", translate: false }, ...children);
  made.dir = directionOf(made.textContent);
  return made;
}

/** Text within a message, isolated so that its direction does not disorder the message. */
export const quoted = (text) => `“\u2068${text}\u2069”`;
export const percent = (share) => `${Math.floor(100 * share + 1e-6)}%`;
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
