// The frames that pages are made of.

/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";

/**
 * @param {string} title
 * @param {Child} subtitle
 * @param {Child[]} actions
 */
export function heading(title, subtitle, ...actions) {
  return h("div", { class: "heading" },
    h("div", {}, h("h1", {}, title), subtitle && h("p", { class: "muted" }, subtitle)),
    h("div", { class: "actions" }, actions));
}

/**
 * @param {{ title: string, hint?: string, tools?: Child[] }} head
 * @param {(Child | Child[])[]} body
 */
export function card({ title, hint, tools }, ...body) {
  return h("section", { class: "card", "aria-label": title },
    h("header", {},
      h("div", {}, h("h2", {}, title), hint && h("p", { class: "muted" }, hint)),
      tools && h("div", { class: "actions" }, tools)),
    ...body);
}

/** @param {Child[]} cards Side by side, where there is room. */
export const columns = (...cards) => h("div", { class: "columns" }, cards);

/**
 * @param {"warning" | "error"} kind
 * @param {Child[]} content
 */
export const notice = (kind, ...content) => h("p", { class: `notice ${kind}` }, content);

/**
 * @param {string} label
 * @param {string} value
 * @param {Child[]} details
 */
export const tile = (label, value, ...details) =>
  h("div", { class: "tile" }, h("dt", {}, label), h("dd", { class: "value" }, value), h("dd", {}, details));

/** @param {{ label: string, tone: string }} subject */
export const swatch = ({ label, tone }) => h("span", { class: `swatch ${tone}` }, label);

/**
 * @param {string} summary
 * @param {string[]} notes
 */
export const noteList = (summary, notes) =>
  notes.length > 0 &&
  h("details", { class: "notes", open: notes.length <= 5 },
    h("summary", {}, `${summary} (${notes.length})`),
    h("ul", { tabindex: 0 }, notes.map((note) => h("li", {}, note))));

/**
 * @template Value
 * @param {string} label
 * @param {[string, Value][]} choices
 * @param {(value: Value) => unknown} choose
 */
export function picker(label, choices, choose) {
  const select = h("select", {}, choices.map(([name]) => h("option", {}, name)));
  select.addEventListener("change", () => {
    const choice = choices[select.selectedIndex];
    if (choice) choose(choice[1]);
  });
  return h("label", { class: "inline" }, label, select);
}
