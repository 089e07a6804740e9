// Starts the page, and connects the source box, the list of pairs and the key to the state.

import { drawBox, startBox } from "./box.js";
import { drawOffer, startCompletion } from "./completion.js";
import { drawConcordance } from "./concordance.js";
import { drawCorrections, listCorrections } from "./corrections.js";
import { drawOutcome, startEditor } from "./editor.js";
import { byId, element, update } from "./elements.js";
import { drawFiles, focusWork, listFiles, showFile, startFiles } from "./files.js";
import { drawInspector, startInspector } from "./inspector.js";
import { problem, show } from "./messages.js";
import { drawNotices } from "./notices.js";
import { drawFound, drawRows } from "./rows-view.js";
import { catchUp, hasUnsent, saveSoon } from "./saving.js";
import { address, attempt, unlock } from "./server.js";
import { changed, newPair, onChange, state } from "./state.js";
import { drawSuggestions } from "./suggestions.js";
import { drawTags, startTagging } from "./tagging.js";
import { directionOf } from "./text.js";
import { drawTools, startTools } from "./tools.js";
import { setOwnText } from "./unsent.js";

const CATCH_UP_MS = 1500;
const source = byId("source");
let drawnText = null;

function drawControls(file) {
  const { text } = file.ownText ?? file;
  update(byId("pasting"), "hidden", Boolean(file.name));
  update(source, "readOnly", Boolean(file.id && !file.revision && !file.ownText));
  if (text !== drawnText) {
    update(source, "value", text);
    update(source, "dir", directionOf(text.slice(0, 2000)));
    drawnText = text;
  }
  if (byId("unlock").hidden !== state.isLocked) return;
  byId("unlock").hidden = !state.isLocked;
  if (state.isLocked) byId("key").focus();
  else focusWork(file);
}

function setSource(text, caret) {
  const { file } = state.pair;
  setOwnText(file, { base: file.text, sent: [], ...file.ownText, text, caret });
  file.report = null;
  saveSoon(file);
  changed();
}

/** A pair that has shown no file yet starts with the `text` that was in the source box. */
function showPair(pair, id, text) {
  state.pair = pair;
  if (!pair.file) {
    showFile(pair, id).then(() => {
      if (pair.file.name && document.activeElement.matches("body, #source")) focusWork(pair.file);
    });
    if (text && !id) setSource(text, text.length);
  }
  changed();
  listFiles(pair);
  listCorrections(pair);
}

async function submitKey(event) {
  event.preventDefault();
  const key = byId("key").value.trim();
  try {
    if (!/^[ -~]+$/.test(key))
      throw new Error("That is not the key, which has only ASCII letters, digits and signs.");
    await attempt(address(state.pair, "page/files"), {}, key);
    show(byId("key-failure"), null);
    unlock(key);
  } catch (error) {
    show(byId("key-failure"), problem(error.message));
  }
  changed();
}

/** The first click of two may move another button under the pointer, so the second is dropped. */
function dropSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("#corrections button, #aside button, #confirm"))
    return;
  event.preventDefault();
  event.stopPropagation();
}

function onReturn() {
  catchUp();
  if (!state.isLocked) listFiles(state.pair);
}

function warnOfUnsent(event) {
  const isStuck = (file) => hasUnsent(file) && file.failures.saving;
  if (state.pairs.some(({ files }) => files.some(isStuck))) event.preventDefault();
}

function connect() {
  const fileViews = [drawControls, drawFiles, drawNotices, drawTools, drawRows, drawBox, drawFound];
  const helpViews = [
    drawOutcome,
    drawTags,
    drawSuggestions,
    drawOffer,
    drawInspector,
    drawConcordance,
    drawCorrections,
  ];
  for (const view of [...fileViews, ...helpViews]) onChange(view);
  for (const start of [
    startBox,
    startCompletion,
    startTagging,
    startInspector,
    startEditor,
    startTools,
  ])
    start();
  source.oninput = () => setSource(source.value, source.selectionEnd);
  byId("model").onchange = ({ target }) =>
    showPair(state.pairs[target.selectedIndex], null, source.value);
  byId("unlock").onsubmit = submitKey;
  document.addEventListener("click", dropSecondClick, { capture: true });
  addEventListener("focus", onReturn);
  addEventListener("beforeunload", warnOfUnsent);
  setInterval(catchUp, CATCH_UP_MS);
}

async function start() {
  const { models, can_teach, needs_key } = await (await attempt("page/settings")).json();
  Object.assign(state, { canTeach: can_teach, isLocked: needs_key, pairs: models.map(newPair) });
  const query = new URLSearchParams(location.search);
  const pair =
    state.pairs.find(({ langpair }) => langpair === query.get("langpair")) ?? state.pairs[0];
  byId("model").append(...models.map(({ name, langpair }) => new Option(name, langpair)));
  byId("model").value = pair.langpair;
  connect();
  showPair(pair, /^[\w-]+$/.exec(query.get("file") ?? "")?.[0], source.value);
}

const started = start();
startFiles(started);
started.catch((error) =>
  byId("notices").append(
    element("p", { className: "problem" }, `${error.message} Reload the page.`),
  ),
);
