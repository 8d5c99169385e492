// Two ways to bring a file: from the browser, or by its path on the console's machine.

import { h } from "../view/dom.js";

/**
 * @param {object} source
 * @param {string} source.noun
 * @param {string} source.placeholder
 * @param {(file: File) => unknown} source.upload
 * @param {(path: string) => unknown} source.load
 */
export function source({ noun, placeholder, upload, load }) {
  const file = h("input", { type: "file", class: "unseen", "aria-label": `Upload a ${noun}` });
  const path = h("input", { id: `${noun}Path`, placeholder, spellcheck: "false", "aria-label": `Path of a ${noun}` });
  const button = h("button", { type: "button", "aria-label": `Load the ${noun}` }, "Load");
  button.addEventListener("click", () => load(path.value));
  file.addEventListener("change", () => {
    if (file.files?.[0]) upload(file.files[0]);
    // So that the same file, once mended, can be chosen again.
    file.value = "";
  });
  path.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button.click();
  });
  const element = h("div", { class: "source" },
    h("label", { class: "button" }, "Upload a file", file), h("span", { class: "muted" }, "or"), path, button);
  return { element, path };
}
