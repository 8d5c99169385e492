// What a reader should know before trusting a report's figures.

/** @import { Finished, Mishap, Remarks, Report } from "../types.js" */
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { card, noteList, notice } from "./layout.js";
import { table } from "./table.js";

/** @type {Record<Mishap["fate"], string>} */
const FATES = { rejected: "Rejected", neverStarted: "Never started", cutShort: "Cut short", requeued: "Requeued" };

/**
 * What makes a version's figures unlike the baseline's.
 * @param {Finished} version
 */
export function warnings({ number: version, settings: { arrivalRate }, report: { jobs, simulated, baseline } }) {
  const missing = jobs - simulated.jobs;
  const texts = [
    missing > 0 && `${number(missing)} of ${count(jobs, "job")} never ran. Its figures leave them out.`,
    baseline && arrivalRate !== 1 && `jobs arrive ${arrivalRate} times as fast as in the baseline.`,
  ];
  return texts.map((text) => text && notice("warning", `In version ${version}, ${text}`));
}

/** @param {Finished} version */
export function mishaps({ number: version, report }) {
  return report.mishaps.length > 0 && card({ title: `Jobs that did not run their course in version ${version}` },
    table([
      { title: "Fate", isText: true, cell: ({ fate }) => FATES[fate] },
      { title: "Reason", isText: true, cell: ({ reason }) => reason },
      { title: "Jobs", cell: (mishap) => number(mishap.count) },
      { title: "First job", isText: true, cell: ({ firstJob }) => firstJob },
      { title: "What it was told", isText: true, cell: ({ message }) => message },
    ], report.mishaps));
}

/** @param {Report} report */
export function remarks({ skipped, approximated }) {
  /** @type {(title: string, remarks: Remarks) => HTMLElement | false} */
  const list = (title, remarks) => Object.keys(remarks).length > 0 && table([
    { title, isText: true, cell: ([text]) => text },
    { title: "Records", cell: ([, remark]) => number(remark.count) },
    { title: "First line", cell: ([, remark]) => String(remark.firstLine) },
  ], Object.entries(remarks));
  return card({ title: "Workload records" },
    list("Skipped", skipped) || h("p", { class: "muted" }, "No record was skipped."),
    list("Replayed roughly", approximated));
}

/**
 * @param {Finished} version
 * @param {Finished} [earlier] Its notes are not repeated.
 */
export function notes({ report, importNotes }, earlier) {
  const known = new Set(earlier && [...earlier.report.notes, ...earlier.importNotes]);
  return [
    noteList("Assumptions of the replay", report.notes.filter((note) => !known.has(note))),
    noteList("Notes from the import", importNotes.filter((note) => !known.has(note))),
  ];
}
