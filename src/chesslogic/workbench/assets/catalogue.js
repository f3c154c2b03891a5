// Choosing a shipped game, and conditions to add to the rules.

import { $, button, element, labelled } from "./dom.js";
import { refill } from "./focus.js";
import { START, underNewRules, update } from "./position.js";
import { post } from "./server.js";
import { atBoard, inTurn, on, state } from "./state.js";

let offered = null;

function fill(select, first, groups) {
  select.replaceChildren(new Option(first, ""), ...Object.entries(groups).map(([label, entries]) => {
    const options = entries.map(({ name, about }) => Object.assign(new Option(name, name), { title: about }));
    return Object.assign(element("optgroup", "", ...options), { label });
  }));
}

// An address or a PGN file may name rules that the list lacks.
function showGame() {
  const { game } = state.choice;
  if (![...$("game").options].some((option) => option.value === game)) $("game").append(new Option(game, game));
  $("game").value = game;
}

export async function offerCatalogue(ownName) {
  if (!offered?.games) offered = await post("catalogue");
  $("tested").textContent = ownName;
  fill($("game"), ownName, { ...offered.games, ...offered.variants });
  fill($("condition"), "Add a condition…", offered.conditions ?? {});
  showGame();
}

// Another condition keeps the position, as a save does; another game begins at its start.
const change = atBoard((conditions) => update({ conditions: conditions(state.choice.conditions), ...underNewRules() }));

export const addCondition = (added) => change((names) => [...new Set([...names, added])]);

// What might bring a piece or an attribute that the rules lack.
export function additionsNamed(text) {
  const wanted = text.toLowerCase().replaceAll(" ", "_");
  const named = Object.values(offered?.conditions ?? {}).flat().filter(({ name }) => name.includes(wanted));
  const pieces = Object.entries(offered?.pieces ?? {}).filter(([name]) => name.toLowerCase().includes(wanted.replaceAll("_", "")));
  const names = new Set([...named.map(({ name }) => name).sort((a, b) => a.length - b.length), ...pieces.map(([, file]) => file)]);
  return [...names].filter((name) => !state.choice.conditions.includes(name)).slice(0, 4);
}

$("game").addEventListener("change", () => inTurn(async (game) => {
  await update({ game, conditions: [], ...START });
  showGame();
})($("game").value));
$("condition").addEventListener("change", () => {
  const added = $("condition").value;
  $("condition").value = "";
  if (added) addCondition(added);
});
on("rules", () => {
  const chip = (name) => labelled(button("chip", () => change((names) => names.filter((each) => each !== name)), `${name} ✕`), `Remove ${name}`);
  refill($("conditions"), state.choice.conditions.map(chip));
  showGame();
  $("name").textContent = document.title = state.rules.name;
  $("about").textContent = $("about").title = state.rules.about;
});
