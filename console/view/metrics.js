// The figures by which results are judged, and how a change in each is shown.

/** @import { Figures } from "../types.js" */
import { h } from "./dom.js";
import { duration, number, percent } from "./format.js";

/**
 * @typedef {object} Metric
 * @property {Exclude<keyof Figures, "pending">} key
 * @property {string} label
 * @property {(value: number) => string} format
 * @property {-1 | 0 | 1} better Which way is good, if either.
 */

/** @satisfies {Record<string, Metric>} */
export const METRICS = {
  meanWait: { key: "meanWait", label: "Mean wait", format: duration, better: -1 },
  medianWait: { key: "medianWait", label: "Median wait", format: duration, better: -1 },
  p95Wait: { key: "p95Wait", label: "95th percentile wait", format: duration, better: -1 },
  maxWait: { key: "maxWait", label: "Longest wait", format: duration, better: -1 },
  meanSlowdown: { key: "meanSlowdown", label: "Mean slowdown", format: number, better: -1 },
  utilisation: { key: "utilisation", label: "Utilisation", format: percent, better: 1 },
  fairness: { key: "fairness", label: "Fairness", format: (value) => value.toFixed(3), better: 1 },
  jobs: { key: "jobs", label: "Jobs run", format: number, better: 1 },
  cpuHours: { key: "cpuHours", label: "CPU hours", format: number, better: 0 },
};

/** @param {boolean} hasBaseline */
export const definitions = (hasBaseline) =>
  h("p", { class: "muted" },
    hasBaseline
      ? "The baseline is what the trace recorded, so it also reflects outages and other work that a replay lacks. "
      : "The trace records no starts, so there is no baseline. ",
    "Slowdown is (wait + run time) / run time, with a run counted as at least 10 s. ",
    "Fairness is Jain’s index of users’ mean slowdowns: 1 if all fare alike.");

/**
 * How a value differs from the one that it is measured against.
 * @param {Pick<Metric, "better">} metric
 * @param {number} value
 * @param {number} reference
 */
export function delta({ better }, value, reference) {
  if (value === reference) return h("span", { class: "delta" }, "same");
  if (Math.abs(value / reference - 1) < 0.001) return h("span", { class: "delta" }, "≈ same");
  const direction = Math.sign(value - reference);
  const verdict = better === 0 ? undefined : direction === better ? "better" : "worse";
  return h("span", { class: `delta ${verdict ?? ""}`, title: verdict },
    direction > 0 ? "▲ " : "▼ ",
    reference === 0 ? "from 0" : sizeOfChange(value / reference),
    verdict && h("span", { class: "unseen" }, ` ${verdict}`));
}

/** @param {number} ratio */
function sizeOfChange(ratio) {
  if (ratio >= 10) return `${number(ratio)}×`;
  const change = Math.abs(ratio - 1) * 100;
  return `${change.toFixed(change < 10 ? 1 : 0)}%`;
}
