// What is drawn side by side: the baseline, if the trace recorded one, and some versions.

/** @import { Finished, Subject } from "../types.js" */

const COLOURS = 6;

/**
 * @param {Finished[]} versions
 * @returns {Subject[]}
 */
export function subjectsOf(versions) {
  const subjects = versions.map(({ number, report }, at) => ({
    label: `Version ${number}`,
    tone: `tone-${at % COLOURS}${at >= COLOURS ? " dashed" : ""}`,
    results: report.simulated,
  }));
  const baseline = versions[0]?.report.baseline;
  return baseline ? [{ label: "Baseline", tone: "tone-baseline", results: baseline }, ...subjects] : subjects;
}
