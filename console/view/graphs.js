// The graphs of a replay.

/** @import { Subject, Timeline } from "../types.js" */
/** @import { Plot } from "./chart.js" */
import { amountAxis, percentileAxis, timeAxis, waitAxis } from "./axes.js";
import { Chart } from "./chart.js";
import { count } from "./format.js";
import { card, columns } from "./layout.js";

/** More would blur where curves overlap. */
const MOST_POINTS = 120;

/** @typedef {{ label: string, tone: string, timeline: Timeline }} Course */

/**
 * @param {Course[]} courses
 * @param {"busyCpus" | "waitingJobs"} key
 * @param {number} [cpus] How many the cluster has.
 * @returns {Plot}
 */
export function overTime(courses, key, cpus) {
  const timelines = courses.map(({ timeline }) => timeline).filter((timeline) => timeline[key].length > 0);
  const origin = Math.min(...timelines.map(({ start }) => start));
  const span = Math.max(0, ...timelines.map(({ start, step, [key]: values }) => start + step * values.length - origin));
  const series = courses.map(({ label, tone, timeline: { start, step, [key]: values } }) => {
    const merged = Math.max(Math.round(span / MOST_POINTS / step), 1);
    const points = Array.from({ length: Math.ceil(values.length / merged) }, (_, at) => {
      const some = values.slice(at * merged, (at + 1) * merged);
      const mean = some.reduce((sum, value) => sum + value, 0) / some.length;
      return { x: start - origin + (at * merged + some.length / 2) * step, y: mean };
    });
    return { label, tone, points };
  });
  const largest = Math.max(cpus ?? 0, ...series.flatMap(({ points }) => points.map(({ y }) => y)));
  return {
    x: timeAxis(span),
    y: amountAxis(key === "busyCpus" ? "CPUs" : "Jobs", largest),
    series,
    ceiling: cpus ? { y: cpus, label: `Cluster: ${count(cpus, "CPU")}` } : undefined,
  };
}

/**
 * @param {Subject[]} subjects
 * @param {number} [cpus]
 */
export function timeGraphs(subjects, cpus) {
  const courses = subjects.map(({ label, tone, results }) => ({ label, tone, timeline: results.timeline }));
  return columns(
    graph("CPUs in use", overTime(courses, "busyCpus", cpus)),
    graph("Jobs waiting", overTime(courses, "waitingJobs")));
}

/** @param {Subject[]} subjects */
export function waitGraph(subjects) {
  const series = subjects.map(({ label, tone, results }) => ({
    label,
    tone,
    points: results.waitPercentiles.map((y, x) => ({ x, y })),
  }));
  const longest = Math.max(...subjects.map(({ results }) => results.maxWait));
  return graph("Wait percentiles", { x: percentileAxis(), y: waitAxis(longest), series });
}

/**
 * @param {string} title
 * @param {Plot} plot
 */
const graph = (title, plot) => card({ title }, new Chart(title).show(plot));
