// Forms that put each problem beside its field, and keep what was typed.

/** @import { Attributes, Child } from "../view/dom.js" */
import { fill, h } from "../view/dom.js";
import { Refusal, messageOf } from "./api.js";

/** @typedef {Record<string, string>} Values */

/**
 * Where the problem with a field shows.
 * @param {string} name
 */
export const problemWith = (name) => h("p", { class: "problem", id: `${name}-problem`, role: "alert" });

/**
 * @param {string} name
 * @param {string} label
 * @param {string} hint
 * @param {Attributes} attributes
 */
export function field(name, label, hint, attributes) {
  const described = { "aria-describedby": `${name}-hint ${name}-problem` };
  return h("div", { class: "field" },
    h("label", { for: name }, label),
    h("input", { id: name, name, autocomplete: "off", spellcheck: "false", ...described, ...attributes }),
    problemWith(name),
    h("p", { class: "muted", id: `${name}-hint` }, hint));
}

/** @param {string} value */
export const compressionField = (value) =>
  field("compression", "Time compression", "Simulated seconds per real second: 3600 plays an hour a second. " +
    "It never changes the results.", { value, placeholder: "As fast as possible", inputmode: "decimal" });

/**
 * Shows a problem beside a field, or clears it.
 * @param {ParentNode} within
 * @param {string} name
 * @param {string} message
 */
export function complain(within, name, message) {
  const [place, input] = [within.querySelector(`#${name}-problem`), within.querySelector(`#${name}`)];
  if (!place) return false;
  fill(place, message);
  if (input instanceof HTMLElement) {
    input.ariaInvalid = message ? "true" : null;
    if (message) input.focus();
    input.dispatchEvent(new CustomEvent("problem", { detail: message }));
  }
  if (message) place.scrollIntoView({ block: "nearest" });
  return true;
}

/**
 * @param {string} action
 * @param {Child[]} fields
 * @param {(values: Values) => Promise<unknown>} submit
 */
export function form(action, fields, submit) {
  const button = h("button", { class: "primary" }, action);
  const element = h("form", { class: "stack" }, fields, h("div", { class: "actions" }, button, problemWith("form")));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    for (const { id } of element.querySelectorAll(".problem")) complain(element, id.replace("-problem", ""), "");
    button.disabled = true;
    button.ariaBusy = "true";
    try {
      await submit(valuesOf(element));
    } catch (error) {
      const name = (error instanceof Refusal && error.field) || "form";
      if (!complain(element, name, messageOf(error))) complain(element, "form", messageOf(error));
    }
    button.disabled = false;
    button.ariaBusy = null;
  });
  return element;
}

/** @type {(form: HTMLFormElement) => Values} */
const valuesOf = (form) => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/**
 * A form whose values outlast a reload, or a look at another page, until it has been submitted.
 * @param {string} action
 * @param {Values} initial
 * @param {(values: Values) => Child[]} fields
 * @param {(values: Values) => Promise<string>} submit Gives the address to go to.
 */
export function lastingForm(action, initial, fields, submit) {
  const key = location.hash;
  const kept = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const element = form(action, fields({ ...initial, ...kept }), async (values) => {
    const next = await submit(values);
    sessionStorage.removeItem(key);
    location.assign(next);
  });
  element.addEventListener("input", () => {
    try {
      sessionStorage.setItem(key, JSON.stringify(valuesOf(element)));
    } catch {
      // Too large to keep, and an older draft must not come back in its place.
      sessionStorage.removeItem(key);
    }
  });
  return element;
}
