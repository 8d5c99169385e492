// The pages' addresses, and moving among them.

/** @import { Child } from "../view/dom.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {{ id: string, name: string }} [within] The experiment that it is part of.
 * @property {Child[]} content
 */

/** @type {(id: string) => string} */
const experiment = (id) => `#/experiments/${encodeURIComponent(id)}`;

export const links = {
  home: "#/",
  create: "#/new",
  experiment,
  /** @type {(id: string, number: number) => string} */
  version: (id, number) => `${experiment(id)}/${number}`,
  /** @type {(id: string, number: number) => string} */
  edit: (id, number) => `${experiment(id)}/${number}/edit`,
  /** @type {(id: string, numbers: number[]) => string} */
  compare: (id, numbers) => `${experiment(id)}/compare/${numbers.join(",")}`,
};

/** Draws the current page afresh. */
export const refresh = () => dispatchEvent(new Event("refresh"));

/**
 * Looks again and again, until the user leaves the page.
 * @param {AbortSignal} left
 * @param {number} milliseconds
 * @param {() => Promise<unknown>} look
 */
export function poll(left, milliseconds, look) {
  setTimeout(async () => {
    if (left.aborted) return;
    // A page that is drawn afresh shows what is wrong.
    await look().catch(() => left.aborted || refresh());
    poll(left, milliseconds, look);
  }, milliseconds);
}
