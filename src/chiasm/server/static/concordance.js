// The concordance box: the units that hold a phrase, and how they translate it.

import { byId, element, note, update } from "./elements.js";
import { news, problem, show, showInView } from "./messages.js";
import { call, isCancelled } from "./server.js";
import { state } from "./state.js";
import { counted, line, quoted } from "./text.js";

let searched = null; // the pair that the results are of

const marked = ([before, inside, after]) =>
  line(before, inside && element("mark", {}, inside), after);
const hitView = ({ source, target, line }) =>
  element("li", {}, marked(source), marked(target), note(line ? `line ${line}` : "taught"));
const translationView = ([text, count]) =>
  element(
    "li",
    {},
    element("bdi", {}, text),
    " ",
    element("span", { className: "note" }, `×${count}`),
  );

function showResults({ translations = [], hits = [] }) {
  byId("renderings").replaceChildren(...translations.map(translationView));
  byId("hits").replaceChildren(...hits.map(hitView));
}

async function search(event) {
  event.preventDefault();
  const [pair, text] = [state.pair, byId("phrase").value];
  try {
    const found = await call(pair, "POST", "page/concordance", {
      body: { text },
      lane: "concordance",
    });
    if (pair !== state.pair) return;
    const shown =
      found.count > found.hits.length ? ` The latest ${found.hits.length} are shown.` : "";
    showResults(found);
    showInView(
      byId("found"),
      news(`${quoted(text)} is in ${counted(found.count, "unit")}.${shown}`),
    );
  } catch (error) {
    if (isCancelled(error)) return;
    showResults({});
    showInView(byId("found"), problem(error.message));
  }
}

export function drawConcordance({ pair }) {
  update(byId("concordance"), "hidden", !state.canTeach);
  if (pair === searched) return;
  searched = pair;
  showResults({});
  show(byId("found"), null);
}

byId("search").onsubmit = search;
