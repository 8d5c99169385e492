// The results of one version, beside the baseline.

/** @import { Finished } from "../types.js" */
import { breakdowns } from "./breakdown.js";
import { mishaps, remarks, warnings } from "./caveats.js";
import { setup } from "./changes.js";
import { h } from "./dom.js";
import { timeGraphs, waitGraph } from "./graphs.js";
import { columns, tile } from "./layout.js";
import { METRICS, definitions, delta, figure } from "./metrics.js";
import { reasonBars } from "./reasons.js";
import { subjectsOf } from "./subjects.js";

/** @param {Finished} version */
export function results(version) {
  const { report } = version;
  const subjects = subjectsOf([version]);
  const [subject, baseline] = subjects.toReversed();
  const { meanWait, medianWait, p95Wait, meanSlowdown, utilisation, fairness } = METRICS;
  const tiles = [meanWait, medianWait, p95Wait, meanSlowdown, utilisation, fairness].map((metric) => {
    const { simulated, baseline: recorded } = report;
    const beside = recorded && h("span", {}, `Baseline ${figure(metric, recorded)}`);
    return tile(metric.label, figure(metric, simulated), beside, delta(metric, simulated, recorded));
  });
  return [
    ...warnings(version),
    h("dl", { class: "tiles" }, tiles),
    timeGraphs(subjects, report.cpus),
    columns(waitGraph(subjects), reasonBars(subjects)),
    mishaps(version),
    ...(subject ? breakdowns(subject, baseline) : []),
    columns(setup(version), remarks(report)),
    definitions(Boolean(baseline)),
  ];
}
