// Small helpers. Text from a rule file only ever goes into the page as text.

export const $ = (id) => document.getElementById(id);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const drawings = new Map();

// The server's SVG, in which it has escaped every text.
export function drawing(markup, viewBox) {
  const source = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${viewBox}" aria-hidden="true">${markup}</svg>`;
  if (!drawings.has(source)) drawings.set(source, new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  return document.importNode(drawings.get(source), true);
}

export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export function labelled(made, label) {
  made.setAttribute("aria-label", label);
  made.title ||= label;
  return made;
}

export function download(name, text) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

export function onSubmit(id, action) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// Scroll a list, and not the page, so that an item of it shows.
export function keepInView(list, item) {
  const top = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (top < 0 || top + item.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
}
