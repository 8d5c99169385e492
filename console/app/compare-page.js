// A comparison, which can be saved.

/** @import { Page } from "./navigation.js" */
import { comparison } from "../view/comparison.js";
import { h } from "../view/dom.js";
import * as api from "./api.js";
import { links } from "./navigation.js";

/**
 * @param {string} id
 * @param {string} numbers With commas between.
 * @returns {Promise<Page>}
 */
export async function comparePage(id, numbers) {
  const data = await api.comparison(id, numbers);
  return {
    title: "Comparison",
    within: { id, name: data.name },
    content: comparison(data,
      h("a", { class: "button", href: links.experiment(id) }, "Choose versions"),
      h("a", { class: "button primary", href: api.comparisonFile(id, numbers), download: true }, "Save as HTML")),
  };
}
