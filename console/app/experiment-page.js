// An experiment's versions, from which a comparison is chosen.

/** @import { Summary } from "../types.js" */
/** @import { Page } from "./navigation.js" */
import { fill, h } from "../view/dom.js";
import { moment } from "../view/format.js";
import { card, heading, notice } from "../view/layout.js";
import { METRICS } from "../view/metrics.js";
import { table } from "../view/table.js";
import * as api from "./api.js";
import { links } from "./navigation.js";
import { besideBaseline, follow, standing } from "./status.js";

/**
 * @param {string} id
 * @param {AbortSignal} left
 * @returns {Promise<Page>}
 */
export async function experimentPage(id, left) {
  const { name, workload, created, versions } = await api.experiment(id);
  follow(left, versions, async () => (await api.experiment(id)).versions);
  const latest = versions.findLast(({ state }) => state !== "damaged");
  const problem = h("div", { role: "alert" });
  const remove = async () => {
    if (!confirm(`Delete “${name}”, with its workload and all its versions?`)) return;
    await api.remove(id).then(
      () => location.replace(links.home),
      (error) => fill(problem, notice("error", api.messageOf(error))));
  };
  return {
    title: name,
    content: [
      heading(name, `${workload} · created ${moment(created)}`,
        h("button", { type: "button", click: remove }, "Delete"),
        latest && h("a", { class: "button primary", href: links.edit(id, latest.number) }, "New version")),
      problem,
      versionList(id, versions),
    ],
  };
}

/**
 * @param {string} id
 * @param {Summary[]} versions
 */
function versionList(id, versions) {
  const chosen = new Set(versions.filter(({ state }) => state === "done").map(({ number }) => number));
  const compare = h("button", { type: "button", disabled: chosen.size === 0 }, "Compare selected");
  compare.addEventListener("click", () => location.assign(links.compare(id, [...chosen].sort((a, b) => a - b))));
  /** @param {Summary} version */
  const choice = ({ number, state }) => state === "done" && h("input", {
    type: "checkbox",
    checked: true,
    "aria-label": `Compare version ${number}`,
    change() {
      if (!chosen.delete(number)) chosen.add(number);
      compare.disabled = chosen.size === 0;
    },
  });
  const { meanWait, p95Wait, meanSlowdown, utilisation, fairness } = METRICS;
  const hint = versions.some(({ headline }) => headline?.baseline)
    ? "Changes are against the baseline that the trace recorded."
    : undefined;
  return card({ title: "Versions", hint, tools: [compare] },
    table([
      { title: h("span", { class: "unseen" }, "Compare"), isText: true, cell: choice },
      {
        title: "Version",
        isText: true,
        cell: ({ number, note }) => [
          h("a", { href: links.version(id, number) }, `Version ${number}`),
          h("small", {}, note),
        ],
      },
      { title: "State", isText: true, cell: standing },
      ...[meanWait, p95Wait, meanSlowdown, utilisation, fairness].map((metric) => ({
        title: metric.label,
        cell: (/** @type {Summary} */ { headline }) => besideBaseline(metric, headline),
      })),
      { title: "Created", cell: ({ created }) => created && moment(created) },
    ], versions));
}
