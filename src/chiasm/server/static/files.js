// Translating a file that is dropped on the page or chosen, through LibreTranslate's route.

import { byId, element } from "./elements.js";
import { news, problem, showInView } from "./messages.js";
import { request } from "./server.js";
import { state } from "./state.js";
import { quoted } from "./text.js";

async function translated(file, source, target) {
  const body = new FormData();
  const fields = { source, target, ...(state.key && { api_key: state.key }), file };
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const reply = await (await request("translate_file", { method: "POST", body })).json();
  // Behind a proxy, the server does not know the address that the browser reaches it by.
  const { pathname, search } = new URL(reply.translatedFileUrl, location.href);
  return (await request(`.${pathname}${search}`)).blob();
}

async function translateFile(file, pair) {
  const [source, target] = pair.langpair.split("|");
  const row = element("li", { className: "message", role: "status" });
  byId("files").append(row);
  showInView(row, news(`Translating ${quoted(file.name)}…`));
  try {
    const href = URL.createObjectURL(await translated(file, source, target));
    const download = file.name.replace(/(\.[^.]*)?$/, (suffix) => `.${target}${suffix}`);
    const link = element("a", { href, download }, "Download ", element("bdi", {}, download));
    row.replaceChildren(link);
  } catch (error) {
    showInView(row, problem(`${quoted(file.name)} is not translated. ${error.message}`));
  }
}

async function translateFiles(files) {
  const { pair } = state;
  for (const file of files) await translateFile(file, pair);
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const markDropping = (isOver) => document.body.classList.toggle("dropping", isOver);

export function startFiles() {
  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    translateFiles([...target.files]);
    target.value = ""; // so that the same file can be chosen again
  };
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
    translateFiles([...event.dataTransfer.files]);
  };
}
