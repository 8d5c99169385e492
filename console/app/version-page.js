// One version: its progress, its results, or why it has none.

/** @import { Summary } from "../types.js" */
/** @import { Page } from "./navigation.js" */
import { h } from "../view/dom.js";
import { count } from "../view/format.js";
import { card, heading, notice } from "../view/layout.js";
import { results } from "../view/results.js";
import * as api from "./api.js";
import { compressionField, form } from "./form.js";
import { links, refresh } from "./navigation.js";
import { progress } from "./progress.js";
import { isLive } from "./status.js";

/**
 * @param {string} id
 * @param {number} number
 * @param {AbortSignal} left
 * @returns {Promise<Page>}
 */
export async function versionPage(id, number, left) {
  const { name, workload, versions } = await api.experiment(id);
  const summary = versions.find((version) => version.number === number);
  const version = await api.version(id, number);
  const { report, note } = version;
  const title = `Version ${number}`;
  const finished = versions.filter((other) => other.state === "done" || other === summary).map((other) => other.number);
  const size = report &&
    `${count(report.jobs, "job")} on ${count(report.hosts, "host")} with ${count(report.cpus, "CPU")}`;
  const head = heading(note ? `${title}: ${note}` : title, [workload, size].filter(Boolean).join(" · "),
    report && h("a", { class: "button", href: api.jobsCsv(id, number), download: true }, "Jobs as CSV"),
    report && h("a", { class: "button", href: links.compare(id, finished) }, "Compare"),
    h("a", { class: report ? "button primary" : "button", href: links.edit(id, number) }, "Edit as a new version"));
  const body = report ? results({ ...version, report })
    : summary && isLive(summary) ? await progress(id, number, left)
    : [stopped(id, number, summary)];
  return { title, within: { id, name }, content: [head, ...body] };
}

/**
 * @param {string} id
 * @param {number} number
 * @param {Summary} [summary]
 */
function stopped(id, number, summary) {
  const cause = summary?.message ? notice("error", summary.message)
    : summary?.state === "cancelled" ? notice("warning", "The replay was cancelled.")
    : notice("warning", "The replay was interrupted: the console stopped before it had finished.");
  const again = form("Run again", [compressionField("")], async (values) => {
    await api.runAgain(id, number, values.compression ?? "");
    refresh();
  });
  return card({ title: "No results" }, cause, again);
}
