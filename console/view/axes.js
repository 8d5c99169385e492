// Axes: where a value lies, and where the ticks go.

import { DAY, HOUR, MINUTE, duration, number, unitFor } from "./format.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {(value: number) => number} place From 0 to 1.
 * @property {(most: number) => [number, string][]} ticks
 * @property {(value: number) => string} describe
 */

/** @type {[number, string][]} */
const WAITS = [
  [0, "0"], [MINUTE, "1 min"], [10 * MINUTE, "10 min"], [HOUR, "1 h"], [6 * HOUR, "6 h"], [DAY, "1 d"],
  [7 * DAY, "7 d"], [30 * DAY, "30 d"], [365 * DAY, "1 y"],
];

/**
 * The least of 1, 2 and 5 times a power of ten that is no less than `rough`.
 * @param {number} rough
 */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/**
 * @param {string} title
 * @param {number} top
 * @param {Axis["describe"]} describe
 * @param {number} unit What a tick's 1 stands for.
 * @returns {Axis}
 */
function linear(title, top, describe, unit = 1) {
  return {
    title,
    describe,
    place: (value) => value / top,
    ticks(most) {
      const step = roundStep(top / unit / most);
      const length = Math.floor(top / unit / step + 1e-9) + 1;
      return Array.from({ length }, (_, at) => [at * step * unit, number(at * step)]);
    },
  };
}

/**
 * @param {string} title
 * @param {number} largest
 */
export function amountAxis(title, largest) {
  const step = roundStep(Math.max(largest, 1) / 5);
  return linear(title, Math.max(Math.ceil(largest / step) * step, 1), number);
}

/** @param {number} seconds */
export function timeAxis(seconds) {
  const [size, unit] = unitFor(seconds);
  const title = `Time since the first submission (${unit})`;
  return linear(title, Math.max(seconds, 1), (value) => `After ${duration(value)}`, size);
}

export const percentileAxis = () => linear("Percentile of jobs", 100, (value) => `Percentile ${value}`);

/**
 * Logarithmic, since waits span seconds to weeks.
 * @param {number} longest
 * @returns {Axis}
 */
export function waitAxis(longest) {
  const top = WAITS.find(([wait]) => wait > 0 && wait >= longest)?.[0] ?? longest;
  return {
    title: "Wait (log scale)",
    describe: duration,
    place: (value) => Math.log1p(value / 10) / Math.log1p(top / 10),
    ticks: () => WAITS.filter(([wait]) => wait <= top),
  };
}
