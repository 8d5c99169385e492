// What a reader should know before trusting a report's figures.

/** @import { Finished, Headline, Mishap, Remarks, Report } from "../types.js" */
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { card, noteList, notice } from "./layout.js";
import { table } from "./table.js";

/** @type {Record<Mishap["fate"], string>} */
const FATES = { rejected: "Rejected", neverStarted: "Never started", cutShort: "Cut short", requeued: "Requeued" };

/**
 * How many jobs did not run their course, if any.
 * @param {Headline} headline
 */
export function shortfall({ jobs, simulated, mishaps }) {
  const missing = jobs - simulated.jobs;
  const cut = mishaps.reduce((sum, mishap) => sum + (mishap.fate === "cutShort" ? mishap.count : 0), 0);
  const texts = [
    missing > 0 && `${number(missing)} of ${count(jobs, "job")} never ran`,
    cut > 0 && `${count(cut, "job")} cut short`,
  ];
  return texts.filter(Boolean).join(", ");
}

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
      { title: "Fate", isText: true, cell: ({ fate, count: n }) => [FATES[fate], h("small", {}, count(n, "job"))] },
      {
        title: "Reason",
        isText: true,
        cell: ({ reason, firstJob, message }) => [reason, h("small", {}, `The first, job ${firstJob}: ${message}`)],
      },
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
