// The rule files, and links into them.

import { $, button, element, keepInView } from "./dom.js";
import { post } from "./server.js";
import { chooseJob, on, state } from "./state.js";

const coloured = new Map();
let shown = null;

export const citation = (place) => `${place.file}:${place.line}`;
export const link = (place, kind, text) => (place ? button("link", () => reveal(place, kind, text), citation(place)) : "");

// The text shows at once, and its colours follow. A file too long to send stays plain.
async function colour(text) {
  if (!coloured.has(text)) coloured.set(text, post("highlight", { text }));
  const { spans } = await coloured.get(text);
  if (!spans) coloured.delete(text);
  if (!spans || text !== shown) return;
  const lines = [[]];
  for (const [style, part] of spans) {
    part.split("\n").forEach((piece, at) => {
      if (at) lines.push([]);
      lines.at(-1).push(style === "plain" ? piece : element("span", `is-${style}`, piece));
    });
  }
  lines.forEach((parts, at) => $("source").children[at].replaceChildren(...parts));
}

// `text` is for a broken save, whose source is not that of the rules in use. Gives the first line that is marked.
export function showSource(place, kind = "cited", text = null) {
  text ??= state.rules?.sources[place.file];
  if (text === undefined) return null;
  $("stale").hidden = state.broken?.place.file !== place.file || state.broken.source === text;
  if (![...$("file").options].some((option) => option.value === place.file)) $("file").append(new Option(place.file, place.file));
  $("file").value = place.file;
  if (shown !== (shown = text)) {
    $("source").replaceChildren(...text.split("\n").map((line) => element("li", "", line)));
    colour(text);
  }
  const lines = [...$("source").children];
  lines.forEach((line, at) => (line.className = at + 1 >= place.line && at + 1 <= place.last ? kind : ""));
  const first = lines[place.line - 1];
  if (first) keepInView($("source"), first);
  return first;
}

// For a click, which may scroll the page as well.
export function reveal(place, kind, text) {
  chooseJob("rules");
  showSource(place, kind, text)?.scrollIntoView({ block: "nearest" });
}

// What the page shows of its own accord leaves a broken save's line in view.
export const cite = (place, kind) => state.broken || showSource(place, kind);

$("file").addEventListener("change", () => {
  const { broken } = state;
  if (broken?.place.file === $("file").value) showSource(broken.place, "broken", broken.source);
  else showSource({ file: $("file").value });
});
// The list's height follows the panes around it.
new ResizeObserver(() => {
  const marked = $("source").querySelector(".broken, .cited");
  if (marked) keepInView($("source"), marked);
}).observe($("source"));
on("rules", () => {
  const names = Object.keys(state.rules.sources);
  const isSameGame = $("file").options[0]?.value === names[0];
  const file = isSameGame && names.includes($("file").value) ? $("file").value : names[0];
  for (const text of coloured.keys()) if (!Object.values(state.rules.sources).includes(text)) coloured.delete(text);
  $("file").replaceChildren(...names.map((name) => new Option(name, name)));
  cite({ file });
});
on("view", () => state.view.problem?.place && cite(state.view.problem.place, "broken"));
