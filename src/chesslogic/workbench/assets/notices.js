// Messages beside the board. A remark lasts until the next action, and a notice for as long as what it says holds.

import { $, button, element, labelled } from "./dom.js";
import { on, state } from "./state.js";

export const remark = (text = "") => ($("remark").textContent = text);
export const withdraw = (text) => $("remark").textContent === text && remark();

const notices = new Map();

function remove(topic) {
  notices.get(topic)?.shown.remove();
  notices.delete(topic);
}

// It takes the place of the topic's last. `offer` is a button's label and action.
export function notice(topic, text, holds, offer) {
  remove(topic);
  const dismiss = labelled(button("link", () => remove(topic), "✕"), "Dismiss");
  const shown = element("p", "news", element("span", "", text), offer ? button("", offer.action, offer.label) : "", dismiss);
  notices.set(topic, { shown, holds });
  $("notice").append(shown);
}

on("draw", () => {
  const { rules, view } = state;
  for (const [topic, { holds }] of notices) if (!holds()) remove(topic);
  const start = rules.start_fault && rules.start_fault[0].toUpperCase() + rules.start_fault.slice(1);
  $("doubts").textContent = [start, view.problem?.message, ...(view.warnings ?? [])].filter(Boolean).join(" · ");
});
