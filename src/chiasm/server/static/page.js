// Starts the page, and connects the source box, the list of pairs and the key to the state.

import { drawAside } from "./aside-view.js";
import { drawOffer, startCompletion } from "./completion.js";
import { drawConcordance } from "./concordance.js";
import { drawCorrections } from "./corrections-view.js";
import { translate } from "./drafting.js";
import { drawEditor } from "./editor-view.js";
import { byId, update } from "./elements.js";
import { startFiles } from "./files.js";
import { drawInspector } from "./inspector.js";
import { problem, show } from "./messages.js";
import { startNavigation } from "./navigation.js";
import { restoreSaved, savePair, saveWork } from "./saving.js";
import { request } from "./server.js";
import { changed, newPair, onChange, state } from "./state.js";
import { refresh } from "./teaching.js";
import { directionOf } from "./text.js";
import { drawTranslation } from "./translation-view.js";

const TYPING_PAUSE_MS = 250;
const source = byId("source");
let pause;

function drawControls() {
  update(source, "dir", directionOf(state.text));
  if (byId("unlock").hidden !== state.isLocked) return;
  byId("unlock").hidden = !state.isLocked;
  (state.isLocked ? byId("key") : source).focus();
}

function readSource() {
  Object.assign(state, { text: source.value, caret: source.selectionEnd });
  for (const sentence of state.pair.sentences) {
    if (!sentence.message?.isProblem) sentence.message = null;
  }
  changed();
  clearTimeout(pause);
  pause = setTimeout(() => translate(state.pair), TYPING_PAUSE_MS);
}

function switchPair() {
  state.pair = state.pairs[byId("model").selectedIndex];
  savePair();
  changed();
  if (!state.isLocked) refresh(state.pair);
}

async function unlock(event) {
  event.preventDefault();
  state.key = byId("key").value;
  await refresh(state.pair);
  const { failure } = state.pair;
  show(byId("key-failure"), failure && problem(failure));
  state.isLocked = failure !== null;
  changed();
}

/** The first click of two may move another button under the pointer, so the second is dropped. */
function dropSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

function connect() {
  const views = [drawTranslation, drawEditor, drawOffer, drawAside, drawCorrections, drawConcordance];
  for (const listener of [...views, drawControls, drawInspector, saveWork]) onChange(listener);
  source.oninput = readSource;
  byId("model").onchange = switchPair;
  byId("retry").onclick = () => refresh(state.pair);
  byId("unlock").onsubmit = unlock;
  document.addEventListener("click", dropSecondClick, { capture: true });
  startNavigation();
  startCompletion();
  startFiles();
}

async function start() {
  const { models, can_teach, needs_key } = await (await request("page/settings")).json();
  Object.assign(state, { canTeach: can_teach, isLocked: needs_key, text: source.value });
  state.pairs = models.map(newPair);
  restoreSaved();
  if (source.value !== state.text) source.value = state.text;
  byId("model").append(...models.map(({ name, langpair }) => new Option(name, langpair)));
  byId("model").value = state.pair.langpair;
  connect();
  switchPair();
}

start().catch((error) => show(byId("failure"), problem(`${error.message} Reload the page.`)));
