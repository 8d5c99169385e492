// Where a version stands, and its figures, as lists show them.

/** @import { Headline, Summary } from "../types.js" */
/** @import { Metric } from "../view/metrics.js" */
import { shortfall } from "../view/caveats.js";
import { h } from "../view/dom.js";
import { delta, figure } from "../view/metrics.js";
import { poll, refresh } from "./navigation.js";

/** @param {Summary} version */
export function standing({ state, headline }) {
  const lack = headline && shortfall(headline);
  const word = lack ? "incomplete" : state;
  return [h("span", { class: `badge ${word}` }, word), lack && h("small", {}, lack)];
}

/** @param {Summary} version */
export const isLive = ({ state }) => state === "queued" || state === "running";

/**
 * A version that did less of the work is called neither better nor worse.
 * @param {Metric} metric
 * @param {Headline | undefined} headline
 */
export function besideBaseline(metric, headline) {
  if (!headline) return undefined;
  const { simulated, baseline } = headline;
  const change = delta(shortfall(headline) ? { ...metric, better: 0 } : metric, simulated, baseline);
  return [figure(metric, simulated), change && h("small", {}, change)];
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
