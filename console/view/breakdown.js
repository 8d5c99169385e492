// Results by queue and by user.

/** @import { Figures, Subject } from "../types.js" */
/** @import { Metric } from "./metrics.js" */
/** @import { Column } from "./table.js" */
import { fill, h } from "./dom.js";
import { card, picker, swatch } from "./layout.js";
import { METRICS, delta, figure, valueOf } from "./metrics.js";
import { mainReason } from "./reasons.js";
import { sortableTable } from "./table.js";

/** @typedef {{ name: string, of: Map<Subject, Figures> }} Row */

/** @type {{ key: "byQueue" | "byUser", title: string, noun: string }[]} */
const GROUPINGS = [
  { key: "byQueue", title: "Queue", noun: "queues" },
  { key: "byUser", title: "User", noun: "users" },
];

/**
 * Many figures of one version.
 * @param {Subject} subject
 * @param {Subject} [baseline]
 */
export function breakdowns(subject, baseline) {
  const { jobs, cpuHours, meanWait, p95Wait, maxWait, meanSlowdown } = METRICS;
  /** @param {Row} row */
  const reason = (row) => mainReason(row.of.get(subject)?.pending ?? {});
  return GROUPINGS.map(({ key, title, noun }) => {
    const columns = [
      nameColumn(title),
      ...[jobs, cpuHours].map((metric) => figureColumn(metric.label, metric, subject)),
      ...(baseline ? [figureColumn("Baseline mean wait", meanWait, baseline)] : []),
      figureColumn(meanWait.label, meanWait, subject, baseline),
      ...[p95Wait, maxWait, meanSlowdown].map((metric) => figureColumn(metric.label, metric, subject)),
      { title: "Main reason", isText: true, cell: reason, rank: reason },
    ];
    const rows = rowsOf(baseline ? [subject, baseline] : [subject], key);
    return card({ title: `By ${title.toLowerCase()}` }, sortableTable(columns, rows, noun));
  });
}

/**
 * One figure of many versions.
 * @param {Subject[]} subjects
 * @param {Subject} reference
 */
export function comparedBreakdowns(subjects, reference) {
  return GROUPINGS.map(({ key, title, noun }) => {
    const [body, rows] = [h("div"), rowsOf(subjects, key)];
    /** @param {Metric} metric */
    const show = (metric) => {
      const figures = subjects.map((subject) => figureColumn(swatch(subject), metric, subject, reference));
      return fill(body, sortableTable([nameColumn(title), ...figures], rows, noun));
    };
    const tools = [picker("Show", Object.values(METRICS).map((metric) => [metric.label, metric]), show)];
    return card({ title: `By ${title.toLowerCase()}`, tools }, show(METRICS.meanWait));
  });
}

/**
 * The heaviest consumers come first.
 * @param {Subject[]} subjects
 * @param {"byQueue" | "byUser"} key
 */
function rowsOf(subjects, key) {
  /** @type {Map<string, Row & { weight: number }>} */
  const rows = new Map();
  for (const subject of subjects) {
    for (const [name, figures] of Object.entries(subject.results[key])) {
      const row = rows.get(name) ?? { name, of: new Map(), weight: figures.cpuHours };
      rows.set(name, row);
      row.of.set(subject, figures);
    }
  }
  return [...rows.values()].sort((one, other) => other.weight - one.weight);
}

/** @type {(title: string) => Column<Row>} */
const nameColumn = (title) => ({ title, isText: true, cell: ({ name }) => name, rank: ({ name }) => name });

/**
 * @param {Node | string} title
 * @param {Metric} metric
 * @param {Subject} subject
 * @param {Subject} [reference]
 * @returns {Column<Row>}
 */
function figureColumn(title, metric, subject, reference) {
  const against = reference === subject ? undefined : reference;
  return {
    title,
    hasDelta: Boolean(against),
    rank: ({ of }) => valueOf(metric, of.get(subject)),
    cell: ({ of }) => [figure(metric, of.get(subject)), against && delta(metric, of.get(subject), of.get(against))],
  };
}
