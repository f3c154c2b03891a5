// PGN in and out.

import { copy, openDialog, textArea } from "./dialog.js";
import { $, button, download, element, labelled } from "./dom.js";
import { notice, remark } from "./notices.js";
import { takeUp } from "./position.js";
import { post } from "./server.js";
import { atBoard, chooseJob, job, standing, state } from "./state.js";

const MOST_BYTES = 4_000_000;
let faulty = null; // A text that could not be read whole. It is there to be mended until the game changes.

const row = (className, ...children) => element("li", className, ...children);

const load = atBoard(async (game, text) => {
  $("dialog").close();
  if (!(await takeUp({ ...game.choice, line: game.line, tree: game.tree }))) return;
  const { tree } = state;
  faulty = game.errors.length ? { text, tree } : null;
  if (faulty) notice("pgn", game.errors.join(" · "), () => state.tree === tree);
  if (job() === "solve") chooseJob("play");
});

// The games at the head of a text that fit into one request.
function head(text) {
  const kept = text.slice(0, MOST_BYTES);
  return kept.slice(0, [...kept.matchAll(/\n\s*\n(?=\[\w+ ")/g)].at(-1)?.index);
}

async function read(text, { area, results, isLong = text.length > MOST_BYTES }, number) {
  const kept = isLong ? head(text) : text;
  results.replaceChildren(row("quiet", "Reading…"));
  const answer = await post("import", { ...state.choice, text: kept, number });
  if (!results.isConnected || !$("dialog").open) return;
  if (answer.titles) {
    const count = answer.titles.length;
    const choices = answer.titles.map((title, at) => row("", button("row", () => read(text, { area, results, isLong }, at + 1), `${at + 1}. ${title}`)));
    return results.replaceChildren(row("quiet", isLong ? `The file is long. Which of its first ${count} games?` : `Which of these ${count} games?`), ...choices);
  }
  const faults = answer.error ? [answer.error.message] : answer.errors;
  if (!faults.length) return load(answer, text);
  area.value = kept;
  faulty = { text: kept, tree: state.tree };
  results.replaceChildren(...faults.map((fault) => row("bad", fault)), answer.error ? "" : row("", button("", () => load(answer, kept), "Load what could be read")));
}

async function openPgn() {
  const { pgn, error } = await post("export", { ...standing(), tree: state.tree });
  if (error) return remark(error.message);
  const draft = faulty?.tree === state.tree && faulty.text;
  const [area, results] = [textArea("PGN", draft || pgn), element("ul", "games")];
  if (draft) results.append(row("quiet", "This is the text that had a fault. ", button("link", () => ([area.value, faulty, results.textContent] = [pgn, null, ""]), "Show the board's game")));
  const file = labelled(Object.assign(element("input"), { type: "file", accept: ".pgn,text/plain" }), "Open a PGN file");
  file.addEventListener("change", () => file.files[0] && readFile(file.files[0], { area, results }));
  const copier = button("", async () => (copier.textContent = (await copy(area.value)) ? "Copied" : "Can't copy"), "Copy");
  const loader = button("", () => read(area.value, { area, results }), "Load this text");
  openDialog("This game. Paste another to load it.", area, element("div", "bar", loader, copier, button("", () => download("game.pgn", area.value), "Save"), file), results);
  area.select();
}

// The server decodes it, as it does a file on the command line.
async function readFile(file, parts) {
  const reader = new FileReader();
  reader.readAsDataURL(file.slice(0, MOST_BYTES));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  const { text, error = reader.error } = await post("decode", { bytes: reader.result?.split(",")[1] ?? "" });
  if (error) parts.results.replaceChildren(row("bad", error.message));
  else read(text, { ...parts, isLong: file.size > MOST_BYTES });
}

$("pgn").addEventListener("click", atBoard(openPgn));
