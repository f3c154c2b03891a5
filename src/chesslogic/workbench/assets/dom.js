// Small helpers. Text from a rule file only ever goes into the page as text.

export const $ = (id) => document.getElementById(id);

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export function token(rules, { piece, side, attributes = [] }) {
  const text = rules.pieces.find((each) => each.name === piece)?.token ?? "?";
  const figurine = text.length === 1 && text >= "♚" && text <= "♟";
  const made = element("span", `piece ${side} ${figurine ? "figurine" : `disc letters-${Math.min([...text].length, 3)}`}`);
  made.textContent = figurine ? `${text}\ufe0e` : text;
  if (figurine) made.dataset.outline = String.fromCharCode(text.charCodeAt(0) - 6);
  if (side === "neutral") made.append(element("span", "half", made.textContent));
  const badges = attributes.map((text) => element("span", "", text.split("=")[1] ?? text.slice(0, 2)));
  if (badges.length) made.append(element("span", "badges", ...badges));
  return made;
}

export async function post(route, request) {
  try {
    const response = await fetch(`api/${route}`, { method: "POST", body: JSON.stringify(request) });
    return await response.json();
  } catch {
    return { error: { message: "The workbench is not answering. Is it still running?" } };
  }
}

// Resolves to the index of the choice, or to -1.
export function choose(title, choices) {
  const dialog = $("dialog");
  $("dialog-title").textContent = title;
  $("dialog-body").replaceChildren(...choices.map((children, at) => button("choice", () => dialog.close(String(at)), ...children)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "" ? -1 : Number(dialog.returnValue)), { once: true });
  });
}

export function showText(title, text) {
  const area = element("textarea", "", text);
  area.readOnly = true;
  area.rows = Math.min(text.split("\n").length, 24);
  area.setAttribute("aria-label", title);
  $("dialog-title").textContent = title;
  $("dialog-body").replaceChildren(area);
  $("dialog").showModal();
  area.select();
}
