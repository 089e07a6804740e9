// Teaching corrections, listing them, undoing them and restoring them.

import { translate } from "./drafting.js";
import { news, problem } from "./messages.js";
import { call, isCancelled } from "./server.js";
import { changed, state, textOf } from "./state.js";
import { quoted } from "./text.js";

const keyOf = ({ id, source, target }) => JSON.stringify([id, source, target]);
const named = ({ source, target }) => `${quoted(source)} → ${quoted(target)}`;

/** An undone correction stays listed, and every one keeps its `rank`, so that no row moves. */
async function listCorrections(pair) {
  if (!state.canTeach) return;
  try {
    const found = await call(pair, "GET", "corrections", undefined, `corrections ${pair.langpair}`);
    const known = new Map(pair.corrections.map((old) => [keyOf(old), old]));
    const listed = found.map((each) => known.get(keyOf(each)) ?? { ...each, rank: each.id });
    const kept = pair.corrections.filter((old) => old.isUndone || old.isBusy);
    pair.corrections = [...new Set([...listed, ...kept])].sort((a, b) => b.rank - a.rank);
    pair.listFailure = null;
  } catch (error) {
    if (!isCancelled(error)) pair.listFailure = error.message;
  }
  changed();
}

export const refresh = (pair) => Promise.all([translate(pair), listCorrections(pair)]);

function outcome({ overridden_by, learns_phrases, warning }) {
  if (overridden_by !== null) {
    const cause = "Taught, but the glossary or a protected pattern overrides it.";
    return problem(`${cause} The model still drafts ${quoted(overridden_by)}`);
  }
  if (warning) return problem(`Taught, with a doubt. ${warning}`);
  if (learns_phrases) return news("Taught. Sentences that share its phrases can use them now.");
  return news("Taught, for this very sentence only: the model's system does not learn phrases.");
}

export async function teach(pair, sentence) {
  if (sentence.isTeaching) return;
  const taught = { source: sentence.source, target: textOf(sentence) };
  Object.assign(sentence, { isTeaching: true, message: news("Teaching…") });
  changed();
  try {
    const reply = await call(pair, "POST", "page/teach", taught);
    await refresh(pair);
    const isCurrent = textOf(sentence) === taught.target;
    if (isCurrent && sentence.draft.text === taught.target.trim()) {
      Object.assign(sentence, { picked: null, typed: null });
    }
    sentence.message = outcome(reply);
    if (!isCurrent) sentence.message.text += " Your later change is not taught yet.";
  } catch (error) {
    sentence.message = problem(`Not taught. ${error.message}`);
  }
  sentence.isTeaching = false;
  changed();
}

async function undo(pair, correction) {
  // If the model's folder was replaced, the id may now be another correction's.
  const inForce = await call(pair, "GET", "corrections");
  if (inForce.map(keyOf).includes(keyOf(correction))) {
    await call(pair, "DELETE", `corrections/${correction.id}`);
  }
  Object.assign(correction, { isUndone: true, message: news(`Undone: ${named(correction)}`) });
}

async function restore(pair, correction) {
  const { source, target } = correction;
  const { id } = await call(pair, "POST", "corrections", { source, target });
  Object.assign(correction, { id, isUndone: false, message: news(`Restored: ${named(correction)}`) });
}

export async function undoOrRestore(pair, correction) {
  if (correction.isBusy) return;
  correction.isBusy = true;
  try {
    await (correction.isUndone ? restore : undo)(pair, correction);
    for (const sentence of pair.sentences) {
      if (sentence.source === correction.source) sentence.message = null;
    }
    refresh(pair);
  } catch (error) {
    const failure = correction.isUndone ? "Not restored." : "Not undone.";
    correction.message = problem(`${failure} ${error.message}`);
  }
  correction.isBusy = false;
  changed();
}
