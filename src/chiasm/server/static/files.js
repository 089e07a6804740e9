// The open files: opening one, listing them, changing to one, and discarding one.

import { take } from "./answers.js";
import { draft } from "./drafting.js";
import { goTo } from "./editor.js";
import { button, byId, element, setChildren, update, viewsOf } from "./elements.js";
import { problem } from "./messages.js";
import { save } from "./saving.js";
import { address, call } from "./server.js";
import { changed, isOnShow, newFile, state, stateOf, textOf } from "./state.js";
import { quoted } from "./text.js";
import { forgetUnsent, placeStrays, setOwnText, takeOverUnsent } from "./unsent.js";

const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  cp874: "Thai",
  cp932: "Japanese",
  cp949: "Korean",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  "mac-roman": "Old Mac",
  "utf-16-le": "Unicode",
  "utf-16-be": "Unicode",
};

const sourceOf = (file) => (file.ownText ?? file).text;
const titleOf = (file) => file.name || sourceOf(file).trimStart().slice(0, 40) || "Empty text";

function add(pair, fields) {
  const file = newFile(pair, fields);
  pair.files.push(file);
  return file;
}

const blank = (pair) => pair.files.find(({ id, ownText }) => !id && !ownText) ?? add(pair);

/** Show the file with this id, or without one an empty text. */
export function showFile(pair, id) {
  const file = id ? (pair.files.find((own) => own.id === id) ?? add(pair, { id })) : blank(pair);
  if (!file.isSeen) takeOverUnsent(file);
  return display(file);
}

async function display(file) {
  Object.assign(file, { isSeen: true }).pair.file = file;
  changed();
  await save(file);
  if (file.due) draft(file);
}

export function focusWork(file) {
  if (file.name && file.chosen) goTo(file, file.chosen);
  else byId(file.name ? "choose" : "source").focus();
}

export async function listFiles(pair) {
  const found = await call(pair, "GET", "page/files").catch(() => null);
  if (!found) return; // the next look may succeed
  pair.files = pair.files.filter((file) => file.isSeen || found.some(({ id }) => id === file.id));
  for (const fields of found) if (!pair.files.some(({ id }) => id === fields.id)) add(pair, fields);
  changed();
}

function remove(file) {
  const { pair } = file;
  file.isGone = true;
  forgetUnsent(file);
  pair.files = pair.files.filter((other) => other !== file);
}

/** Hand the work in a file that the server has lost to the same file, opened again. */
function inherit(file, lost) {
  const work = lost.rows.filter((row) => ["edited", "confirmed"].includes(stateOf(row)));
  const changes = work.map((row) => ({ ...row, target: textOf(row), state: stateOf(row) }));
  file.strays = [...changes, ...lost.aside, ...lost.strays].map(
    ({ id, source, target, state }) => ({ id, source, target, state, sent: [] }),
  );
  placeStrays(file, () => true);
  remove(lost);
}

export function pasteAgain(lost) {
  const file = add(lost.pair);
  setOwnText(file, { text: sourceOf(lost), base: "", sent: [], caret: 0 });
  inherit(file, lost);
  display(file);
}

async function open(pair, content, encoding = "utf-8") {
  const upload = { pair, content };
  state.uploads.push(upload);
  changed();
  try {
    const answer = await call(pair, "POST", "page/files", {
      body: content,
      query: { name: content.name, encoding },
    });
    const file = add(pair, answer);
    const lost = pair.files.find(({ isGone, name }) => isGone && name === answer.name);
    take(file, answer);
    if (lost) inherit(file, lost);
    dismiss(upload);
    display(file);
    if (isOnShow(file)) focusWork(file);
  } catch (failure) {
    state.uploads = state.uploads.map((other) =>
      other === upload ? { ...upload, failure } : other,
    );
    changed();
  }
}

function dismiss(upload) {
  state.uploads = state.uploads.filter((other) => other !== upload);
  changed();
}

async function openAll(contents) {
  const { pair } = state;
  state.uploads = state.uploads.filter(({ failure }) => !failure);
  for (const content of contents) await open(pair, content);
}

async function discard(file) {
  if (!confirm(`Discard ${quoted(titleOf(file))} and your edits to it? What you taught stays.`))
    return;
  try {
    await file.saving;
    if (file.id) await call(file.pair, "DELETE", `page/files/${file.id}`);
    remove(file);
    if (file.pair.file === file) showFile(file.pair);
    byId("choose").focus();
  } catch (error) {
    file.pair.file.notice = problem(`Not discarded. ${error.message}`);
  }
  changed();
}

const tabView = viewsOf((file) => {
  const title = button("", async () => {
    await (file.id ? showFile(file.pair, file.id) : display(file));
    if (isOnShow(file) && document.activeElement === title) focusWork(file);
  });
  const cross = button("×", () => discard(file), { className: "quiet discard", title: "Discard" });
  return element("li", {}, Object.assign(title, { dir: "auto", translate: false }), cross);
});

function drawTab(file) {
  const view = tabView(file);
  update(view.firstChild, "textContent", titleOf(file));
  update(view.firstChild, "ariaCurrent", String(isOnShow(file)));
  update(view.lastChild, "ariaLabel", `Discard ${titleOf(file)}`);
  return view;
}

const uploadView = viewsOf((upload) => {
  const { pair, content, failure } = upload;
  if (!failure)
    return element(
      "li",
      { className: "message", role: "status" },
      `Opening ${quoted(content.name)}…`,
    );
  const text = element(
    "p",
    { className: "problem", role: "alert" },
    `${quoted(content.name)} is not opened. ${failure.message}`,
  );
  const options = Object.entries(ENCODINGS).map(
    ([name, script]) => new Option(`${script} (${name})`, name),
  );
  const encoding = element(
    "select",
    { ariaLabel: "Encoding", hidden: failure.status !== 415 },
    ...options,
  );
  const again = () => {
    dismiss(upload);
    open(pair, content, encoding.hidden ? undefined : encoding.value);
  };
  const retry = button(encoding.hidden ? "Try again" : "Open in this encoding", again, {
    hidden: [400, 413].includes(failure.status),
  });
  return element(
    "li",
    { className: "card" },
    text,
    element(
      "p",
      {},
      encoding,
      retry,
      button("Dismiss", () => dismiss(upload)),
    ),
  );
});

export function drawFiles({ pair, id }) {
  setChildren(byId("files"), pair.files.filter((file) => file.id || file.ownText).map(drawTab));
  setChildren(byId("uploads"), state.uploads.map(uploadView));
  const wanted = address(pair, "", id && { file: id });
  if (location.search !== wanted) history.replaceState(null, "", wanted);
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const markDropping = (isOver) => document.body.classList.toggle("dropping", isOver);

/** A file may come before the page has `started`. */
export function startFiles(started) {
  const openSoon = (contents) => started.then(() => openAll(contents));
  byId("new").onclick = () => {
    display(blank(state.pair));
    byId("source").focus();
  };
  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    openSoon([...target.files]);
    target.value = ""; // so that the same file can be chosen again
  };
  if (byId("file").files.length) byId("file").onchange({ target: byId("file") });
  document.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    markDropping(true);
  };
  document.ondragleave = () => markDropping(false);
  document.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    markDropping(false);
    openSoon([...event.dataTransfer.files]);
  };
}
