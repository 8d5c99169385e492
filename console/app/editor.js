// A text area with line numbers, which marks the line that a problem names.

import { fill, h } from "../view/dom.js";

/**
 * @param {string} name
 * @param {string} label
 * @param {string} text
 * @param {string} placeholder
 */
export function editor(name, label, text, placeholder) {
  const gutter = h("pre", { "aria-hidden": "true" });
  const described = { "aria-label": label, "aria-describedby": `${name}-problem` };
  const area = h("textarea", { id: name, name, placeholder, wrap: "off", spellcheck: "false", ...described }, text);
  let faulty = 0;

  function number() {
    const numbers = area.value.split("\n").map((_, at) => String(at + 1));
    const mark = numbers[faulty - 1];
    fill(gutter, mark
      ? [[...numbers.slice(0, faulty - 1), ""].join("\n"), h("mark", {}, mark), `\n${numbers.slice(faulty).join("\n")}`]
      : numbers.join("\n"));
    gutter.scrollTop = area.scrollTop;
  }

  area.addEventListener("input", number);
  area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
  area.addEventListener("problem", (event) => {
    faulty = event instanceof CustomEvent ? Number(/\bline (\d+)/.exec(event.detail)?.[1] ?? 0) : 0;
    if (faulty > 0) {
      const end = area.value.split("\n", faulty).join("\n").length;
      area.setSelectionRange(end, end);
      area.scrollTop = faulty * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 2;
    }
    number();
  });
  number();

  return {
    element: h("div", { class: "editor" }, h("div", {}, gutter), area),
    /** @param {string} replacement */
    replace(replacement) {
      area.value = replacement;
      area.dispatchEvent(new Event("input", { bubbles: true }));
    },
  };
}
