// A replay as it runs.

/** @import { Run } from "../types.js" */
import { Chart } from "../view/chart.js";
import { fill, h } from "../view/dom.js";
import { duration, number as figure, percent } from "../view/format.js";
import { overTime } from "../view/graphs.js";
import { card, columns, tile } from "../view/layout.js";
import * as api from "./api.js";
import { compressionField, form } from "./form.js";
import { poll, refresh } from "./navigation.js";

/**
 * @param {string} id
 * @param {number} number
 * @param {AbortSignal} left
 */
export async function progress(id, number, left) {
  const status = h("p", { class: "muted" });
  const bar = h("progress", { "aria-label": "Jobs finished" });
  const tiles = h("dl", { class: "tiles" });
  const [busy, waiting] = [new Chart("CPUs in use"), new Chart("Jobs waiting")];

  /** @param {Run} run */
  function show({ queued, compression, progress }) {
    const speed = compression ? `at ${duration(compression)} of simulated time a second` : "as fast as possible";
    const stage = progress ? `Running ${speed}.` : "Reading the workload.";
    fill(status, queued ? "Waiting for another replay to end." : stage);
    if (!progress) return;
    const { elapsed, jobs, finished, running, busyCpus, cpus, timeline } = progress;
    Object.assign(bar, { max: jobs, value: finished });
    fill(tiles,
      tile("Simulated time", duration(elapsed), "since the first submission"),
      tile("Finished", figure(finished), `of ${figure(jobs)}`),
      tile("Running", figure(running)),
      tile("Waiting", figure(progress.waiting)),
      tile("CPUs in use", figure(busyCpus), `${percent(cpus > 0 ? busyCpus / cpus : 0)} of ${figure(cpus)}`));
    const courses = [{ label: `Version ${number}`, tone: "tone-0", timeline }];
    busy.show(overTime(courses, "busyCpus", cpus));
    waiting.show(overTime(courses, "waitingJobs"));
  }

  const first = await api.run(id, number);
  if (first) show(first);
  poll(left, 250, async () => {
    const run = await api.run(id, number);
    if (run) show(run);
    else if (!left.aborted) refresh();
  });

  const field = compressionField(String(first?.compression ?? ""));
  const pace = form("Set speed", [field], ({ compression }) => api.pace(id, number, compression ?? ""));
  const tools = [
    h("button", { type: "button", click: () => api.pace(id, number, "").catch(refresh) }, "Skip to the end"),
    h("button", { type: "button", click: () => api.cancel(id, number).catch(refresh) }, "Cancel"),
  ];
  return [
    card({ title: "Replay", tools }, status, bar),
    tiles,
    columns(card({ title: "CPUs in use" }, busy.element), card({ title: "Jobs waiting" }, waiting.element)),
    h("div", { class: "card" }, pace),
  ];
}
