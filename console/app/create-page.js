// A new experiment: a workload, and its first version.

/** @import { Workload } from "../types.js" */
/** @import { Page } from "./navigation.js" */
import { fill, h } from "../view/dom.js";
import { count } from "../view/format.js";
import { card, heading } from "../view/layout.js";
import * as api from "./api.js";
import { draftFields, draftFrom } from "./draft.js";
import { complain, field, lastingForm, problemWith } from "./form.js";
import { links } from "./navigation.js";
import { source } from "./source.js";

const LARGEST_WORKLOAD = 4 * 2 ** 30;

/** @returns {Page} */
export function createPage() {
  const workload = workloadField();
  const form = lastingForm("Create and run", {},
    (values) => [
      h("div", { class: "draft" },
        workload.element,
        h("div", { class: "card" },
          field("name", "Name", "If empty, that of the workload’s file.", { value: values.name }))),
      draftFields(values),
    ],
    async (values) => {
      const { id } = await workload.chosen();
      return links.version(await api.create(values.name ?? "", id, draftFrom(values)), 1);
    });
  const subtitle = "An experiment keeps one workload, and every configuration that you try on it.";
  return { title: "New experiment", content: [heading("New experiment", subtitle), form] };
}

function workloadField() {
  /** @type {{ path: string, workload: Promise<Workload>, hasFailed?: boolean } | undefined} */
  let latest;
  const status = h("p", { class: "muted", role: "status" });
  const { element: chooser, path } = source({
    noun: "workload",
    placeholder: "Path on this machine",
    load: (path) => take(api.copyWorkload(path)),
    upload(file) {
      path.value = "";
      const tooLarge = new Error(`${file.name} is larger than the limit of 4 GiB`);
      take(file.size > LARGEST_WORKLOAD ? Promise.reject(tooLarge) : api.uploadWorkload(file));
    },
  });
  const hint = "An lsb.acct, lsb.events or SWF file, plain or gzipped. The experiment keeps its own copy.";
  const element = card({ title: "Workload", hint }, chooser, problemWith("workloadPath"), status);

  /** @param {Promise<Workload>} workload */
  async function take(workload) {
    /** @type {NonNullable<typeof latest>} */
    const attempt = (latest = { path: path.value, workload });
    complain(element, "workloadPath", "");
    fill(status, "Reading…");
    try {
      const { name, jobs, cpus, skipped } = await workload;
      const facts = [count(jobs, "job"), cpus && count(cpus, "CPU"), skipped && `${count(skipped, "record")} skipped`];
      if (attempt === latest) fill(status, h("strong", {}, `✓ ${name}`), ` · ${facts.filter(Boolean).join(" · ")}`);
    } catch (error) {
      attempt.hasFailed = true;
      if (attempt !== latest) return;
      fill(status);
      complain(element, "workloadPath", api.messageOf(error));
    }
  }

  /** A path counts even if its button was not pressed. */
  async function chosen() {
    if (path.value.trim() && (path.value !== latest?.path || latest.hasFailed)) take(api.copyWorkload(path.value));
    return (latest?.workload ?? Promise.reject(new Error("Upload a workload, or give its path."))).catch((error) => {
      throw new api.Refusal({ field: "workloadPath", message: api.messageOf(error) });
    });
  }
  return { element, chosen };
}
