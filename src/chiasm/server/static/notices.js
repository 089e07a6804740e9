// What there is to say of a file as a whole: failures, warnings, and work that is set aside.

import { ask, trying } from "./answers.js";
import { button, byId, element, setChildren, update, viewsOf } from "./elements.js";
import { pasteAgain } from "./files.js";
import { withMarks } from "./marks.js";
import { news, problem } from "./messages.js";
import { hasUnsent, isTextRefused } from "./saving.js";
import { changed, state } from "./state.js";
import { counted, line } from "./text.js";
import { dropStray } from "./unsent.js";

const again = button("Open it again", () => pasteAgain(state.pair.file));
let drawn = null;

function failureOf(file) {
  const [failure] = Object.values(file.failures);
  if (file.isGone) {
    return `This file is no longer open on the server.${file.revision ? " Open it again, and your edits go back into it." : ""}`;
  }
  if (isTextRefused(file)) return `This text is not translated. ${file.refusal.message}`;
  return (
    failure &&
    `${failure}${hasUnsent(file) ? " Your work is kept in this browser, and is sent when it can be." : ""}`
  );
}

function nothingToFill({ name, revision, rows, tally }) {
  if (!name || !revision) return null;
  if (!rows.length) return "There is nothing to fill: the file has no text to translate.";
  const given = (tally.translated ?? 0) + (tally.unreviewed ?? 0) + (tally.locked ?? 0);
  return given === rows.length
    ? `There is nothing to fill: the file came with ${counted(given, "translation")}.`
    : null;
}

const asideView = viewsOf((work) => {
  const { file } = state.pair;
  const discard = async () => {
    if (file.strays.includes(work)) dropStray(file, work);
    else await trying(file, "following", () => ask(file, "DELETE", `/aside/${work.id}`));
    changed();
    byId("source").focus();
  };
  const control = button("Discard", discard, { ariaLabel: `Discard: ${work.source}` });
  return element(
    "li",
    {},
    line(...withMarks(work.source)),
    line(...withMarks(work.target)),
    control,
  );
});

export function drawNotices(file) {
  const aside = [...file.aside, ...file.strays];
  setChildren(byId("aside-list"), aside.map(asideView));
  update(byId("aside"), "hidden", !aside.length);

  const all = [
    problem(failureOf(file)),
    file.notice,
    ...file.warnings.map(problem),
    news(nothingToFill(file)),
  ];
  const notices = all.filter((notice) => notice?.text);
  if (drawn === JSON.stringify(notices)) return;
  drawn = JSON.stringify(notices);
  const views = notices.map(({ text, isProblem }) =>
    element("p", { className: isProblem ? "problem" : "" }, text),
  );
  if (failureOf(file)) views[0].classList.add("failure");
  if (file.isGone && file.text) views[0].append(again);
  byId("notices").replaceChildren(...views);
}
