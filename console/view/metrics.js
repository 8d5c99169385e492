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
 * Where no job ran, there is no wait or share to speak of.
 * @param {Metric} metric
 * @param {Figures | null | undefined} figures
 */
export const valueOf = ({ key }, figures) => (key === "jobs" || figures?.jobs ? figures?.[key] : undefined);

/**
 * @param {Metric} metric
 * @param {Figures | undefined} figures
 */
export function figure(metric, figures) {
  const value = valueOf(metric, figures);
  return value === undefined ? "–" : metric.format(value);
}

/**
 * How a figure differs from the one that it is measured against.
 * @param {Metric} metric
 * @param {Figures | undefined} figures
 * @param {Figures | null | undefined} against
 */
export function delta(metric, figures, against) {
  const [value, reference] = [valueOf(metric, figures), valueOf(metric, against)];
  if (value === undefined || reference === undefined) return undefined;
  if (value === reference) return h("span", { class: "delta" }, "same");
  const size = sizeOfChange(metric, value, reference);
  if (!size) return h("span", { class: "delta" }, "≈ same");
  const direction = Math.sign(value - reference);
  const verdict = metric.better === 0 ? undefined : direction === metric.better ? "better" : "worse";
  return h("span", { class: `delta ${verdict ?? ""}`, title: verdict },
    direction > 0 ? "▲ " : "▼ ",
    size,
    verdict && h("span", { class: "unseen" }, ` ${verdict}`));
}

/**
 * Nothing if it is too small to show. A percentage changes by points.
 * @param {Metric} metric
 * @param {number} value
 * @param {number} reference
 */
function sizeOfChange({ format }, value, reference) {
  const difference = Math.abs(value - reference) * 100;
  if (format === percent) return difference < 0.05 ? undefined : `${difference.toFixed(1)} points`;
  if (reference === 0) return "from 0";
  const change = difference / reference;
  return change < 0.1 ? undefined : `${change < 10 ? change.toFixed(1) : number(Math.round(change))}%`;
}
