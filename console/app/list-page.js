// The list of experiments.

/** @import { Experiment } from "../types.js" */
/** @import { Page } from "./navigation.js" */
import { h } from "../view/dom.js";
import { moment } from "../view/format.js";
import { heading, notice } from "../view/layout.js";
import { METRICS } from "../view/metrics.js";
import { table } from "../view/table.js";
import * as api from "./api.js";
import { links } from "./navigation.js";
import { besideBaseline, follow, standing } from "./status.js";

const STEPS = [
  ["Replay", "Give it an lsb.acct, lsb.events or SWF trace. The real scheduler runs it on a virtual clock."],
  ["Change", "Edit queues, shares, limits or hosts. Each change is saved as a version."],
  ["Compare", "See who would wait longer, and why, beside what really happened."],
];

/**
 * @param {AbortSignal} left
 * @returns {Promise<Page>}
 */
export async function listPage(left) {
  const { folder, experiments, damaged } = await api.listing();
  /** @param {Experiment[]} all */
  const versionsOf = (all) => all.flatMap(({ versions }) => versions);
  follow(left, versionsOf(experiments), async () => versionsOf((await api.listing()).experiments));
  const create = h("a", { class: "button primary", href: links.create }, "New experiment");
  return {
    title: "Experiments",
    content: [
      heading("Experiments", `Saved in ${folder}`, experiments.length > 0 && create),
      experiments.length > 0 ? h("div", { class: "card" }, list(experiments)) : welcome(create),
      ...damaged.map(({ id, message }) => notice("error", h("strong", {}, `${id} cannot be opened: `), message)),
    ],
  };
}

/** @param {Experiment[]} experiments */
function list(experiments) {
  const rows = experiments.map((experiment) => ({ ...experiment, latest: experiment.versions.at(-1) }));
  return table([
    {
      title: "Experiment",
      isText: true,
      cell: ({ id, name, workload }) => [h("a", { href: links.experiment(id) }, name), h("small", {}, workload)],
    },
    {
      title: "Latest version",
      isText: true,
      cell: ({ id, latest }) => latest && [
        h("a", { href: links.version(id, latest.number) }, `Version ${latest.number}`),
        h("small", {}, latest.note),
      ],
    },
    { title: "State", isText: true, cell: ({ latest }) => latest && standing(latest) },
    { title: "Mean wait against baseline", cell: ({ latest }) => besideBaseline(METRICS.meanWait, latest?.headline) },
    { title: "Created", cell: ({ created }) => moment(created) },
  ], rows);
}

/** @param {HTMLElement} create */
const welcome = (create) =>
  h("section", { class: "card welcome" },
    h("h2", {}, "Try a policy before production does"),
    h("ol", {}, STEPS.map(([verb, text]) => h("li", {}, h("strong", {}, verb), h("p", { class: "muted" }, text)))),
    create);
