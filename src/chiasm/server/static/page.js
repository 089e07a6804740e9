import { byId, element, note } from "./elements.js";
import { explanation } from "./inspector.js";

const TYPING_PAUSE_MS = 250;
const CORRECTIONS_AT_ONCE = 20;
const ORIGIN_LABELS = { memory: "memory", learned: "taught" };

const state = { key: "", canTeach: false, text: "", drafts: [], chosen: null, listed: 0 };
const running = new Map();

/** A call cancels the one before it in the same `lane`, so that no stale reply is shown. */
async function call(method, path, body, lane) {
  const controller = new AbortController();
  if (lane) {
    running.get(lane)?.abort();
    running.set(lane, controller);
  }
  const headers = { "Content-Type": "application/json" };
  if (state.key) headers.Authorization = `Bearer ${state.key}`;
  const query = new URLSearchParams({ langpair: byId("model").value });
  const options = { method, headers, body: JSON.stringify(body), signal: controller.signal };
  const reply = await fetch(`${path}?${query}`, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer.");
  });
  if (reply.status === 401) byId("unlock").hidden = false;
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply.status === 204 ? null : reply.json();
}

/** An event handler whose failure is shown. */
const reporting = (action) => async (event) => {
  try {
    byId("problem").textContent = "";
    await action(event);
  } catch (error) {
    if (error.name !== "AbortError") byId("problem").textContent = error.message;
  }
};

const say = (message) => (byId("status").textContent = message);
const words = () => [...byId("translation").querySelectorAll(".word")];

function inspect(draft, word) {
  for (const span of words()) {
    const sharesRule = word?.rule != null && span.draft === draft && span.word.rule === word.rule;
    span.classList.toggle("lit", span.word === word || sharesRule);
    span.classList.toggle("pointed", span.word === word);
  }
  byId("inspector").replaceChildren(explanation(draft, word));
}

function wordView(draft, { text, word }) {
  if (!word) return text;
  const span = element("span", { className: "word", role: "button", tabIndex: -1, draft, word }, text);
  if (word.unknown) {
    span.classList.add("unknown");
    span.title = "Unknown word";
  }
  span.onpointerenter = () => inspect(draft, word);
  span.onfocus = reporting(async () => {
    for (const other of words()) other.tabIndex = other === span ? 0 : -1;
    const choosing = choose(state.drafts.indexOf(draft));
    inspect(draft, word);
    await choosing;
  });
  return span;
}

function showDrafts() {
  const sentences = state.drafts.map((draft) => {
    const pieces = draft.pieces.map((piece) => wordView(draft, piece));
    const sentence = element("p", { className: "sentence", dir: draft.direction }, ...pieces);
    if (draft.origin in ORIGIN_LABELS) sentence.dataset.origin = ORIGIN_LABELS[draft.origin];
    return sentence;
  });
  byId("translation").replaceChildren(...sentences);
  const unknown = [...new Set(state.drafts.flatMap((draft) => draft.unknown_words))];
  const list = unknown.flatMap((word) => [", ", element("bdi", {}, word)]).slice(1);
  byId("unknown").replaceChildren("Unknown: ", ...list);
  byId("unknown").hidden = !unknown.length;
  byId("details").hidden = byId("copy").hidden = !sentences.length;
}

function markChosen() {
  const sentences = [...byId("translation").children];
  sentences.forEach((sentence, i) => sentence.classList.toggle("chosen", i === state.chosen));
  const first = sentences[state.chosen].querySelector(".word") ?? words()[0];
  if (first && !words().some((span) => span.tabIndex === 0)) first.tabIndex = 0;
  const draft = state.drafts[state.chosen];
  byId("correction").value = draft.text;
  for (const button of byId("alternatives").querySelectorAll("button")) {
    button.ariaPressed = button.textContent === draft.text;
  }
  inspect(draft, null);
}

function pick(draft) {
  const old = state.drafts[state.chosen];
  state.text = state.text.replace(old.text, () => draft.text);
  state.drafts[state.chosen] = draft;
  showDrafts();
  markChosen();
}

/** Make a sentence the one whose alternatives are listed, and that is corrected. */
async function choose(index) {
  if (index === state.chosen) return;
  state.chosen = index;
  byId("alternatives").replaceChildren();
  markChosen();
  const { source, text } = state.drafts[index];
  const found = await call("POST", "page/alternatives", { text: source }, "alternatives");
  const items = found.map((draft) => {
    const properties = { dir: draft.direction, ariaPressed: draft.text === text };
    const button = element("button", { ...properties, onclick: () => pick(draft) }, draft.text);
    return element("li", {}, button);
  });
  const none = element("li", { className: "note" }, "The model has no other translation.");
  byId("alternatives").replaceChildren(...(items.length > 1 ? items : [none]));
}

async function translate() {
  byId("translation").ariaBusy = true;
  const reply = await call("POST", "page/drafts", { text: byId("source").value }, "drafts");
  running.get("alternatives")?.abort();
  const index = Math.min(state.chosen ?? 0, reply.drafts.length - 1);
  Object.assign(state, reply, { chosen: null });
  byId("translation").ariaBusy = false;
  showDrafts();
  if (index >= 0) await choose(index);
}

function correctionView({ id, source, target }) {
  const undo = reporting(async () => {
    await call("DELETE", `corrections/${id}`);
    say("The correction is undone.");
    await refresh();
    byId(byId("taught").hidden ? "source" : "taught-title").focus();
  });
  const button = { className: "quiet", ariaLabel: `Undo: ${source}`, onclick: undo };
  const sides = [source, target].map((text) => element("span", { dir: "auto" }, text));
  return element("li", {}, ...sides, element("button", button, "Undo"));
}

async function listCorrections() {
  if (!state.canTeach) return;
  const all = await call("GET", "corrections", undefined, "corrections");
  const shown = all.reverse().slice(0, state.listed + CORRECTIONS_AT_ONCE);
  byId("corrections").replaceChildren(...shown.map(correctionView));
  byId("taught-title").textContent = `Corrections (${all.length.toLocaleString("en")})`;
  byId("taught").hidden = !all.length;
  byId("more").hidden = shown.length === all.length;
}

const refresh = () => Promise.all([translate(), listCorrections()]);

async function teach(event) {
  event.preventDefault();
  const pair = { source: state.drafts[state.chosen].source, target: byId("correction").value };
  await call("POST", "corrections", pair);
  say("Taught. Sentences that share its phrases can use them now.");
  await refresh();
}

function moveFocus(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const all = words();
  const here = all.indexOf(event.target);
  const sentence = event.target.parentElement;
  const forward = sentence.dir === "rtl" ? -1 : 1;
  const targets = {
    ArrowRight: all[here + forward],
    ArrowLeft: all[here - forward],
    ArrowDown: sentence.nextElementSibling?.querySelector(".word"),
    ArrowUp: sentence.previousElementSibling?.querySelector(".word"),
    Home: all[0],
    End: all.at(-1),
    Enter: byId("correction"),
    " ": byId("correction"),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.focus();
}

async function start() {
  const { models, can_teach, needs_key } = await call("GET", "page/settings");
  state.canTeach = can_teach;
  byId("model").append(...models.map(({ name, langpair }) => new Option(name, langpair)));
  if (!can_teach) byId("teach").before(note("Teaching is off: the server has no API key."));
  byId("teach").hidden = !can_teach;
  byId("unlock").hidden = !needs_key;
  if (needs_key) byId("key").focus();
  else await refresh();
}

let pause;
byId("source").oninput = () => {
  say("");
  clearTimeout(pause);
  pause = setTimeout(reporting(translate), TYPING_PAUSE_MS);
};
byId("model").onchange = reporting(refresh);
byId("translation").onkeydown = moveFocus;
byId("teach").onsubmit = reporting(teach);
byId("correction").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("teach").requestSubmit();
};
byId("copy").onclick = reporting(async () => {
  if (!navigator.clipboard) throw new Error("Browsers copy only on localhost or over HTTPS.");
  await navigator.clipboard.writeText(state.text);
  say("Copied.");
});
byId("more").onclick = reporting(() => {
  state.listed += CORRECTIONS_AT_ONCE;
  return listCorrections();
});
byId("unlock").onsubmit = reporting(async (event) => {
  event.preventDefault();
  state.key = byId("key").value;
  await refresh();
  byId("unlock").hidden = true;
  byId("source").focus();
});
reporting(start)();
