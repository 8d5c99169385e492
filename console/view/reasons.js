// The time lost to each pending reason, as bars.

/** @import { Subject } from "../types.js" */
import { h } from "./dom.js";
import { duration, percent } from "./format.js";
import { card, swatch } from "./layout.js";

/** @type {Record<string, string>} */
const MEANINGS = {
  Dependency: "Waiting for another job",
  HostsFull: "No room on the hosts that suit it",
  Licence: "Too few licence tokens",
  NoHostFits: "No host could take it, even empty",
  PolicyLimit: "Held back by a limit",
  Preempting: "Its room is being freed",
  QueueInactive: "Its queue is inactive",
  QueueLimit: "Its queue is at its capacity",
  Reserved: "Would delay a job ahead of it",
  StartTime: "Its start time has not come",
  Window: "Outside a time window",
};

/** @param {Record<string, number>} pending */
const total = (pending) => Object.values(pending).reduce((sum, seconds) => sum + seconds, 0);

/**
 * The reason that cost the most, with its share.
 * @param {Record<string, number>} pending
 */
export function mainReason(pending) {
  const [most] = Object.entries(pending).toSorted(([, one], [, other]) => other - one);
  return most && most[1] > 0 ? `${most[0]} ${Math.round((100 * most[1]) / total(pending))}%` : undefined;
}

/** @param {Subject[]} subjects Those that record no reasons, as the baseline, are left out. */
export function reasonBars(subjects) {
  const waiters = subjects.filter(({ results }) => total(results.pending) > 0);
  const losses = waiters.flatMap(({ results }) => Object.entries(results.pending));
  losses.sort(([, one], [, other]) => other - one);
  const reasons = new Set(losses.filter(([, seconds]) => seconds > 0).map(([reason]) => reason));

  /** @type {(subject: Subject, reason: string) => HTMLElement} */
  const bar = ({ label, tone, results: { pending } }, reason) => {
    const seconds = pending[reason] ?? 0;
    const length = h("span", { class: tone });
    length.style.width = percent(seconds / (losses[0]?.[1] ?? 1));
    return h("dd", { title: label },
      h("span", { class: "bar" }, length),
      h("span", {}, h("span", { class: "unseen" }, `${label}: `), duration(seconds)),
      h("span", { class: "muted" }, percent(seconds / total(pending))));
  };
  const rows = [...reasons].map((reason) =>
    h("div", {},
      h("dt", {}, h("strong", {}, reason), h("span", { class: "muted" }, MEANINGS[reason])),
      waiters.map((subject) => bar(subject, reason))));
  const hint = "All jobs’ waits, added up. A trace records no reasons.";
  return card({ title: "Time lost to each pending reason", hint },
    rows.length > 0 ? h("dl", { class: "bars" }, rows) : h("p", { class: "muted" }, "No job waited."),
    waiters.length > 1 && h("div", { class: "legend" }, waiters.map(swatch)));
}
