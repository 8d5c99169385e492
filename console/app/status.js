// Where a version stands, and its figures, as lists show them.

/** @import { Figures, State, Summary } from "../types.js" */
/** @import { Metric } from "../view/metrics.js" */
import { h } from "../view/dom.js";
import { delta } from "../view/metrics.js";
import { poll, refresh } from "./navigation.js";

/** @param {State} state */
export const badge = (state) => h("span", { class: `badge ${state}` }, state);

/** @param {Summary} version */
export const isLive = ({ state }) => state === "queued" || state === "running";

/**
 * @param {Metric} metric
 * @param {{ simulated: Figures, baseline: Figures | null } | undefined} headline
 */
export function besideBaseline(metric, headline) {
  if (!headline) return undefined;
  const { simulated, baseline } = headline;
  const value = simulated[metric.key];
  return [metric.format(value), baseline && h("small", {}, delta(metric, value, baseline[metric.key]))];
}

/**
 * Draws the page again when one of its versions moves on.
 * @param {AbortSignal} left
 * @param {Summary[]} shown
 * @param {() => Promise<Summary[]>} fetch
 */
export function follow(left, shown, fetch) {
  /** @param {Summary[]} versions */
  const states = (versions) => versions.map(({ state }) => state).join();
  if (shown.some(isLive)) poll(left, 1000, async () => states(await fetch()) === states(shown) || refresh());
}
