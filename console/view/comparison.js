// Versions beside each other and the baseline. The console and the saved file both show this.

/** @import { Comparison, Subject } from "../types.js" */
import { comparedBreakdowns } from "./breakdown.js";
import { mishaps, remarks, warnings } from "./caveats.js";
import { changes, setup } from "./changes.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";
import { timeGraphs, waitGraph } from "./graphs.js";
import { card, columns, heading, picker, swatch } from "./layout.js";
import { METRICS, definitions, delta, figure } from "./metrics.js";
import { reasonBars } from "./reasons.js";
import { subjectsOf } from "./subjects.js";
import { table } from "./table.js";

/**
 * @param {Comparison} comparison
 * @param {Node[]} actions
 */
export function comparison({ name, workload, versions }, ...actions) {
  const subjects = subjectsOf(versions);
  const [first] = versions;
  if (!first || !subjects[0]) return [];
  const notes = [...(first.report.baseline ? ["As recorded"] : []), ...versions.map(({ note }) => note)];
  const [figures, groups] = [h("div"), h("div", { class: "stack" })];
  /** @param {Subject} reference */
  const measureAgainst = (reference) => {
    fill(figures, headline(subjects, notes, reference));
    fill(groups, comparedBreakdowns(subjects, reference));
  };
  measureAgainst(subjects[0]);
  const tools = [picker("Against", subjects.map((subject) => [subject.label, subject]), measureAgainst)];
  const isOneCluster = versions.every(({ report }) => report.cpus === first.report.cpus);
  return [
    heading(name, `Comparison on ${workload} · ${count(first.report.jobs, "job")}`, ...actions),
    ...versions.flatMap(warnings),
    card({ title: "Figures", tools }, figures),
    timeGraphs(subjects, isOneCluster ? first.report.cpus : undefined),
    columns(waitGraph(subjects), reasonBars(subjects)),
    setup(first),
    ...versions.slice(1).map((version, at) => changes(versions[at] ?? first, version)),
    ...versions.map(mishaps),
    groups,
    remarks(first.report),
    definitions(Boolean(first.report.baseline)),
  ];
}

/**
 * @param {Subject[]} subjects
 * @param {string[]} notes
 * @param {Subject} reference
 */
function headline(subjects, notes, reference) {
  const { meanWait, medianWait, p95Wait, maxWait, meanSlowdown, utilisation, fairness, jobs } = METRICS;
  /** @param {Subject} subject */
  const name = (subject) => [swatch(subject), h("small", {}, notes[subjects.indexOf(subject)])];
  const figures = [meanWait, medianWait, p95Wait, maxWait, meanSlowdown, utilisation, fairness, jobs].map((metric) => ({
    title: metric.label,
    /** @param {Subject} subject */
    cell: (subject) => [
      h("strong", {}, figure(metric, subject.results)),
      subject !== reference && h("small", {}, delta(metric, subject.results, reference.results)),
    ],
  }));
  return table([{ title: "Results of", isText: true, cell: name }, ...figures], subjects);
}
